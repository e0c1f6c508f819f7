"""Attribute exploration (Ganter and Obiedkov, Conceptual Exploration, 2016).

The questions are the canonical basis of the examples so far, shortest premise first. Once all
implications within a premise are confirmed, no later example can change that it is a
pseudo-intent. So nothing confirmed is ever redundant, and the only state is examples and answers.
"""

import json
import os
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from lisd.fca.context import Context
from lisd.fca.errors import ContextError, FcaError
from lisd.fca.formats import json_lists, reading, text_of
from lisd.fca.mining.rules import Rule, implication_basis
from lisd.fca.relation import Source, described, relation_of

Implication = tuple[tuple[str, ...], tuple[str, ...]]


class Exploration:
    """Iterate for the questions, and answer each with `accept` or `refute`.

    `accepted` holds implications that are known already, as pairs of premise and conclusion.

    >>> exploration = Exploration(Context({"duck": ["flies", "swims"], "carp": ["swims"]}))
    >>> for question in exploration:
    ...     print(question)
    ...     if question.premise:
    ...         exploration.accept()
    ...     else:
    ...         exploration.refute("cat", [])
    (anything) → swims, 100% of 2
    flies → swims, 100% of 1
    """

    def __init__(
        self, examples: Source, accepted: Iterable[tuple[Iterable[str], Iterable[str]]] = ()
    ) -> None:
        given = relation_of(examples)
        self.context = Context.of_rows(given.objects, given.attributes, given.rows, given.origins)
        self.accepted: list[Implication] = []
        for premise, conclusion in accepted:
            known = self._in_order(premise), self._in_order(conclusion)
            if against := set(given.extent(known[0])).difference(given.extent(known[1])):
                raise ContextError(f"{min(against)!r} contradicts {_written(known)}")
            self.accepted.append(known)
        self._unasked = _questions(self.context)

    def __iter__(self) -> Iterator[Rule]:
        while question := self.question:
            yield question
            if self.question is question:
                raise FcaError("accept or refute a question before taking the next")

    @property
    def question(self) -> Rule | None:
        """The implication to be judged now, or None at the end."""
        while self._unasked and self._follows(self._unasked[-1]):
            self._unasked.pop()
        return self._unasked[-1] if self._unasked else None

    def accept(self) -> None:
        """The question holds for every object that there could be."""
        question = self._open_question()
        self.accepted.append((question.premise, question.conclusion))

    def refute(self, name: Hashable, attributes: Iterable[str]) -> None:
        """Add a counterexample, with all its attributes. If it is none, nothing changes."""
        question, context = self._open_question(), self.context
        has = set(self._in_order(described(attributes)))
        if str(name) in context.objects:
            raise ContextError(f"there is already an object named {name!r}")
        if lacks := [attribute for attribute in question.premise if attribute not in has]:
            raise ContextError(f"a counterexample has the premise, but this lacks {lacks[0]!r}")
        if has.issuperset(question.conclusion):
            raise ContextError("a counterexample lacks some of the conclusion, but this has it all")
        for premise, conclusion in self.accepted:
            if has.issuperset(premise) and not has.issuperset(conclusion):
                raise ContextError(f"{name!r} contradicts {_written((premise, conclusion))}")
        rows = [*context.rows, context.attribute_ids(has)]
        objects = [*context.objects, str(name)]
        grown = Context.of_rows(objects, context.attributes, rows, context.origins)
        self._unasked, self.context = _questions(grown), grown

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .json context file that also holds the answers. A kill leaves the last whole."""
        path = Path(path)
        unfinished = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            unfinished.write_text(
                json.dumps(json_lists.fields(self.context) | {"accepted": self.accepted}) + "\n"
            )
            unfinished.replace(path)
        except OSError as error:
            raise ContextError(f"cannot write {path}: {error.strerror}") from error

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Exploration":
        with reading(path):
            text = text_of(path)
            context = json_lists.parse(text)
            match json.loads(text):
                case {"accepted": list(accepted), "context": _} if all(map(_is_pair, accepted)):
                    return cls(context, accepted)
            raise ContextError("this is no saved exploration")

    def _open_question(self) -> Rule:
        if self.question is None:
            raise FcaError("the exploration is finished")
        return self.question

    def _in_order(self, attributes: Iterable[str]) -> tuple[str, ...]:
        return self.context.attribute_names(set(self.context.attribute_ids(attributes)))

    def _follows(self, rule: Rule) -> bool:
        known, size = set(rule.premise), -1
        while size < len(known):
            size = len(known)
            for premise, conclusion in self.accepted:
                if known.issuperset(premise):
                    known.update(conclusion)
        return known.issuperset(rule.conclusion)


def _questions(context: Context) -> list[Rule]:
    """The next is the last."""
    basis = implication_basis(context)
    return sorted(
        basis, key=lambda rule: (len(rule.premise), -rule.support, rule.premise), reverse=True
    )


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and [type(side) for side in value] == [list, list]


def _written(implication: Implication) -> str:
    premise, conclusion = map(", ".join, implication)
    return f"the accepted {premise or '(anything)'} → {conclusion}"
