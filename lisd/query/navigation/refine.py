# mypyc: compile
"""The ways to narrow a query, and what all its hits share."""

import os
from collections.abc import Callable
from typing import Final

from pyroaring import BitMap

from lisd.model.tags import Entailment
from lisd.query.language.syntax import Value, to_text
from lisd.query.navigation.topics import Topics
from lisd.query.results import Kind, Refinement
from lisd.query.search.evaluate import Evaluator
from lisd.store.columns import Column
from lisd.store.userdata import RULE

MOST_PER_KIND: Final = 10
_MOST_TWINS: Final = 2
_SAMPLE: Final = 400  # topics are chosen on this many hits, and then counted on all


class Refiner:
    def __init__(self, evaluator: Evaluator, hits: BitMap, own_topics: list[int]) -> None:
        self.refinements: list[Refinement] = []
        self.shared: list[Value] = []
        self.topics: list[int] = []  # the attributes of the topic refinements
        self._evaluator = evaluator
        self._snapshot = evaluator.snapshot
        self._hits = hits
        self._count = len(hits)
        self._add_topics(own_topics)
        self._add_tags()
        self._add_folders()
        self._add_level("type", "type")
        self._add_level("date", "date", lambda date: date.replace("/", "-"))
        if len(self._snapshot.columns.children("lang")) > 1:
            self._add_level("language", "lang")

    def _add_topics(self, own: list[int]) -> None:
        snapshot, evaluator, hits = self._snapshot, self._evaluator, self._hits
        sample = hits.to_array()[:: -(-self._count // _SAMPLE)]
        topics = Topics(evaluator.descriptions(sample.tolist()))
        terms = evaluator.terms
        self.shared += [terms.name(t) for t in topics.shared() if hits <= evaluator.column(t)]
        frequency, library = snapshot.term_frequency, len(snapshot.everything)
        for count, topic, twins in topics.choose(MOST_PER_KIND, frequency, library, own):
            twins = twins[:_MOST_TWINS]
            if len(sample) < self._count:
                extent = hits & evaluator.column(topic)
                count = len(extent)
                twins = [twin for twin in twins if hits & evaluator.column(twin) == extent]
            also = tuple([to_text(terms.name(twin)) for twin in twins])
            self.refinements.append(Refinement(to_text(terms.name(topic)), count, "topic", also))
            self.topics.append(topic)
        self.refinements.sort(key=lambda refinement: -refinement.count)

    def _descend(self, field: str) -> tuple[list[str], list[tuple[int, Column]]]:
        """The values that every hit has, and just below them those that only some have."""
        shared: list[str] = []
        partial = []
        parents = [""]
        for parent in parents:
            for column in self._snapshot.columns.children(field, parent):
                count = self._hits.intersection_cardinality(column.documents)
                if count == self._count:
                    shared.append(column.value)
                    parents.append(column.value)
                elif count:
                    partial.append((count, column))
        partial.sort(key=lambda entry: -entry[0])
        return shared, partial

    def _offer(
        self, kind: Kind, partial: list[tuple[int, Column]], name: Callable[[str], Value]
    ) -> None:
        """Tags may have the same documents, and are then one step; other values never overlap."""
        steps: list[tuple[int, list[Column]]] = []
        for count, column in partial:
            if len(steps) >= MOST_PER_KIND and count < steps[-1][0]:
                break
            twins = self._twins(steps, count, column) if kind == "tag" else None
            if twins:
                twins.append(column)
            elif len(steps) < MOST_PER_KIND:
                steps.append((count, [column]))
        if kind == "date":
            steps.sort(key=lambda step: step[1][0].value, reverse=True)
        for count, columns in steps:
            names = [to_text(name(column.value)) for column in columns]
            self.refinements.append(Refinement(names[0], count, kind, tuple(names[1:])))

    def _twins(
        self, steps: list[tuple[int, list[Column]]], count: int, column: Column
    ) -> list[Column] | None:
        for size, columns in steps:
            if size == count and self._hits & column.documents <= columns[0].documents:
                return columns
        return None

    def _add_level(self, kind: Kind, field: str, spell: Callable[[str], str] = str) -> None:
        shared, partial = self._descend(field)
        self.shared += [Value(field, spell(value)) for value in shared[-1:]]
        self._offer(kind, partial, lambda value: Value(field, spell(value)))

    def _add_tags(self) -> None:
        """A tag that entails another by a rule also waits until that one is shared."""
        shared, partial = self._descend("tag")
        self.shared += [Value("tag", tag) for tag in shared]
        if partial and (rules := self._snapshot.facts.of(RULE)):
            above, reached = Entailment(rules).above, {tag.casefold() for tag in shared}
            partial = [p for p in partial if reached >= set(map(str.casefold, above(p[1].value)))]
        self._offer("tag", partial, lambda tag: Value("tag", tag))

    def _add_folders(self) -> None:
        shared, partial = self._descend("in")
        evaluator, roots = self._evaluator, self._snapshot.facts.folder_names()
        if shared and any(shared[-1].startswith(root + "/") for root in roots):
            self.shared.append(folder_condition(evaluator, shared[-1]))
        self._offer("folder", partial, lambda folder: folder_condition(evaluator, folder))


def folder_condition(evaluator: Evaluator, folder: str) -> Value:
    """The shortest `in:` that stands for just this folder."""
    known: dict[str, Value] = evaluator.snapshot.cached("folder conditions", dict)
    if folder not in known:
        known[folder] = _shortest_in(evaluator, folder)
    return known[folder]


def _shortest_in(evaluator: Evaluator, folder: str) -> Value:
    roots = evaluator.snapshot.facts.folder_names()
    if len(roots) == 1 and folder.startswith(roots[0] + "/"):
        return Value("in", folder[len(roots[0]) + 1 :])
    documents = evaluator.snapshot.columns.get(("in", folder))
    for base in (*roots, *map(os.path.dirname, roots)):
        if folder.startswith(base + "/"):
            condition = Value("in", folder[len(base) + 1 :])
            if evaluator.documents(condition) == documents:
                return condition
    return Value("in", folder)
