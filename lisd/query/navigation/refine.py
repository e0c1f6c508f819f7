# mypyc: compile
"""The ways to narrow a query, and what all its hits share."""

from typing import Final

from pyroaring import BitMap

from lisd.query.fields.catalogue import BUILT_IN
from lisd.query.fields.logic import Division
from lisd.query.language.parse import MOST_CHARACTERS, MOST_CONDITIONS
from lisd.query.language.syntax import Node, Value, any_of, conditions, leaves, negation, to_text
from lisd.query.navigation.dividing import best_divisions
from lisd.query.navigation.nearby import MOST_NEARBY
from lisd.query.navigation.restating import QueryWords
from lisd.query.navigation.topics import Topic, divide
from lisd.query.results import Kind, Refinement
from lisd.query.search.evaluate import Evaluator

_STEPS: Final = 10  # of each kind, unless another number is asked for
_SUBJECT_STEPS: Final = 25  # all of one level, for a query that asks only for subjects
_FIELD_STEPS: Final = 25  # five each for five fields
_LARGE: Final = 30  # hits; up to this many, ten topics leave about three to each
_SPARE: Final = MOST_NEARBY + 2  # topics that are not offered, and lead to nearby concepts
_TAXONOMIES: Final[tuple[tuple[Kind, str], ...]] = (
    ("tag", "tag"),
    ("folder", "in"),
    ("type", "type"),
    ("date", "date"),
    ("language", "lang"),
)


class Refiner:
    """Subjects come first, and last the step to the hits that no topic leads to."""

    def __init__(self, evaluator: Evaluator, node: Node, hits: BitMap, steps: int | None) -> None:
        self.refinements: list[Refinement] = []
        self.shared: list[Node] = []
        self.said: set[Node] = set()  # the topics and tags that are offered
        self.spare_topics: list[int] = []
        self._evaluator = evaluator
        self._node = node
        self._hits = hits
        parts = conditions(node)
        most = _STEPS if steps is None else steps
        is_on_map = all(isinstance(part, Value) and part.field == "subject" for part in parts)
        subjects = _SUBJECT_STEPS if is_on_map and steps is None else most
        self._add_built_in("subject", "subject", subjects if len(hits) > _LARGE else 0)
        topics = self._add_topics(most)
        for kind, name in _TAXONOMIES:
            self._add_built_in(kind, name, most)
        room = _FIELD_STEPS if steps is None else steps
        for name, division in best_divisions(evaluator, hits, _asked(parts), room):
            self._add("field", name, division)
        self._add_rest(topics)

    def _add_built_in(self, kind: Kind, name: str, most: int) -> None:
        division = BUILT_IN[name].logics[0].divide(self._evaluator, self._hits, "", most)
        self._add(kind, name, division)
        if kind == "tag":
            self.said.update([step.condition for step in division.steps])

    def _add(self, kind: Kind, name: str, division: Division) -> None:
        self.shared += division.shared
        for step in division.steps:
            also = tuple([to_text(twin) for twin in step.twins])
            add = to_text(step.condition)
            self.refinements.append(Refinement(add, step.count, kind, also, name))

    def _add_topics(self, most: int) -> list[Topic]:
        terms, own = self._evaluator.terms, QueryWords(self._evaluator, self._node)
        unwanted = list(own.attributes)
        while True:  # choosing again lets other topics cover the hits of one that is dropped
            found = divide(self._evaluator.snapshot, self._hits, most, unwanted, _SPARE)
            named = [a for topic in found.best for a in (topic.attribute, *topic.twins)]
            restating = [attribute for attribute in named if own.restate(attribute)]
            if not restating:
                break
            unwanted += restating
        self.shared += [terms.name(attribute) for attribute in found.shared]
        self.said.update([terms.name(attribute) for attribute in named])
        self.spare_topics = [attribute for attribute in found.spare if not own.restate(attribute)]
        offered = [topic for topic in found.best if len(topic.documents) < len(self._hits)]
        offered.sort(key=lambda topic: -len(topic.documents))
        for topic in offered:
            add = to_text(terms.name(topic.attribute))
            also = [to_text(terms.name(twin)) for twin in topic.twins]
            self.refinements.append(
                Refinement(add, len(topic.documents), "topic", tuple(also), "about")
            )
        return offered

    def _add_rest(self, topics: list[Topic]) -> None:
        """Unless it would make the query too long to be run."""
        count = len(self._hits) - len(BitMap().union(*[topic.documents for topic in topics]))
        if not (topics and count) or len(leaves(self._node)) + len(topics) > MOST_CONDITIONS:
            return
        add = to_text(negation(any_of([self._evaluator.terms.name(t.attribute) for t in topics])))
        if len(f"({to_text(self._node)}) {add}") <= MOST_CHARACTERS:
            self.refinements.append(Refinement(add, count, "rest"))


def _asked(parts: list[Node]) -> dict[str, str]:
    """The fields that some conditions name, with their formulas. `has:size` gives none."""
    values = [part for part in parts if isinstance(part, Value)]
    named = {value.value: "" for value in values if value.field == "has"}
    return named | {value.field: value.value for value in values}
