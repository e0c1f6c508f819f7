# mypyc: compile
"""Tags: a taxonomy whose values overlap, entail one another, and may follow from a query."""

from collections.abc import Iterable

from pyroaring import BitMap

from lisd.model.tags import Entailment, clean_tag, distinct
from lisd.query.fields.logic import Division, Scope, Step
from lisd.query.fields.standing import concluded, ruled
from lisd.query.fields.taxonomy import Counted, Taxonomy
from lisd.query.language.syntax import Node, Value
from lisd.store.columns import TAGGED, Column
from lisd.store.events import RULE


class TagLogic(Taxonomy):
    def documents(self, scope: Scope, formula: str) -> BitMap:
        tag = clean_tag(formula)
        stored, by_rule = scope.snapshot.columns.get((self.family, tag)), ruled(scope, tag)
        return stored | by_rule if by_rule else stored

    def children(self, scope: Scope, parent: str) -> list[Column]:
        level = parent.casefold()
        more = [t for t in concluded(scope.snapshot) if t.casefold().rpartition("/")[0] == level]
        return self._with(scope, scope.snapshot.columns.children(self.family, parent), more)

    def values(self, scope: Scope) -> Iterable[Column]:
        stored = list(scope.snapshot.columns.all(self.family))
        return self._with(scope, stored, concluded(scope.snapshot))

    def _with(self, scope: Scope, stored: list[Column], by_rule: list[str]) -> list[Column]:
        if not by_rule:
            return stored
        tags = distinct([column.value for column in stored] + by_rule)
        return [Column(tag, scope.documents(Value(self.field, tag))) for tag in tags]

    def divide(self, scope: Scope, hits: BitMap, asked: str, most: int) -> Division:
        """A tag that entails another by a rule waits until that one is shared, as a child does."""
        shared, partial = self.descend(scope, hits)
        if partial and (rules := scope.snapshot.facts.of(RULE)):
            above, reached = Entailment(rules).above, {tag.casefold() for tag in shared}
            partial = [p for p in partial if reached >= set(map(str.casefold, above(p[1].value)))]
        return Division(
            [Value(self.field, tag) for tag in shared], self._steps(hits, partial, most)
        )

    def _steps(self, hits: BitMap, partial: list[Counted], most: int) -> list[Step]:
        """Tags with the same hits are one step."""
        steps: list[tuple[Step, BitMap]] = []
        for count, (tag, documents) in partial:
            if len(steps) >= most and (not steps or count < steps[-1][0].count):
                break
            for step, theirs in steps:
                if step.count == count and hits & documents <= theirs:
                    step.twins.append(Value(self.field, tag))
                    break
            else:
                if len(steps) < most:
                    steps.append((Step(Value(self.field, tag), count), documents))
        return [step for step, _ in steps]

    def wider(self, scope: Scope, formula: str) -> list[Node]:
        return [Value(self.field, tag) for tag in scope.snapshot.facts.entailment().above(formula)]


def tagged(scope: Scope) -> BitMap:
    """The documents with a tag from the user, given or by a rule."""
    given = scope.snapshot.columns.get(TAGGED)
    by_rule = [ruled(scope, tag) for tag in concluded(scope.snapshot)]
    return BitMap.union(given, *by_rule) if by_rule else given
