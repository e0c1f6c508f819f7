"""The part of the stored lattice around a query: the concepts above, beside and below its own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from pyroaring import BitMap

from lisd.query.language.syntax import Group, Node, Value, all_of, conditions, to_text
from lisd.query.navigation.concepts import Concepts, Intent
from lisd.query.navigation.topics import divide
from lisd.query.search.evaluate import Evaluator

# A diagram with more than five boxes in a row is no longer taken in at a glance.
_MOST_IN_A_ROW = 5
_MOST_SIBLINGS = _MOST_IN_A_ROW - 1


@dataclass(frozen=True, slots=True)
class Concept:
    query: str
    count: int  # the hits of that query
    attributes: tuple[Value, ...]  # as few of its intent as tell it; none for the top
    covers: tuple[str, ...]  # the queries of those of its upper covers that are listed


@dataclass(frozen=True, slots=True)
class Surroundings:
    here: Concept
    above: tuple[Concept, ...]  # upper covers
    beside: tuple[Concept, ...]  # other lower covers of those
    below: tuple[Concept, ...]  # lower covers, named by what they add
    within: str  # the conditions that are no attributes. Every concept's query keeps them.


def surroundings(evaluator: Evaluator, node: Node) -> Surroundings | None:
    """A plain word stands at its key term, if it is one. None if the query has no hits."""
    if not evaluator.documents(node):
        return None
    attributes, others = _placed(evaluator, node)
    view = _View(evaluator, others)
    here = view.closure(attributes)
    if here is None:  # no hit has a description yet
        return None
    above = view.largest(view.covers(here))
    below = view.largest(_first(view.lower_covers(here), _MOST_IN_A_ROW))
    # The other parents of the subconcepts come first, since they close the diagram's diamonds.
    candidates = chain(*map(view.covers, below), *map(view.lower_covers, above))
    siblings = (c for c in candidates if c != here and not set(view.covers(c)).isdisjoint(above))
    beside = _first(siblings, _MOST_SIBLINGS)
    queries = {intent: to_text(view.query(intent)) for intent in (here, *above, *beside, *below)}

    def described(intent: Intent, known: Intent = ()) -> Concept:
        names = [name for name in view.concepts.conditions(intent) if isinstance(name, Value)]
        return Concept(
            queries[intent],
            len(view.hits(intent)),
            tuple(name for name in names if name not in map(evaluator.name, known)),
            tuple(queries[cover] for cover in view.covers(intent) if cover in queries),
        )

    return Surroundings(
        described(here),
        tuple(map(described, above)),
        tuple(map(described, beside)),
        tuple(described(intent, here) for intent in below),
        to_text(all_of(others)),
    )


def _placed(evaluator: Evaluator, node: Node) -> tuple[list[int], list[Node]]:
    """The query's attributes, as far as some hit is described by them all, and its other parts."""
    attributes: list[int] = []
    others: list[Node] = []
    left = evaluator.documents(node)
    for part in conditions(node):
        attribute = _attribute(evaluator, part)
        if attribute is not None and left.intersect(evaluator.column(attribute)):
            attributes.append(attribute)
            left = left & evaluator.column(attribute)
        else:
            others.append(part)
    return attributes, others


def _attribute(evaluator: Evaluator, part: Node) -> int | None:
    if isinstance(part, Value):
        return evaluator.terms.attribute(part)
    if isinstance(part, Group) or part.field or part.match not in ("stem", "exact"):
        return None
    return evaluator.terms.attribute(Value("about", " ".join(part.words)))


def _first(intents: Iterable[Intent], most: int) -> list[Intent]:
    """So many different ones. Later ones are not made."""
    seen: dict[Intent, None] = {}
    for intent in intents:
        seen[intent] = None
        if len(seen) == most:
            break
    return list(seen)


class _View:
    """The stored lattice, with each concept's documents narrowed by some other conditions."""

    def __init__(self, evaluator: Evaluator, others: list[Node]) -> None:
        self.concepts = Concepts(evaluator)
        self._evaluator = evaluator
        self._others = others

    def closure(self, attributes: list[int]) -> Intent | None:
        described = self._evaluator.snapshot.lattice.described()
        if attributes:
            concept = self.concepts.concept(attributes)
            return concept[0] if concept else None
        if not described:
            return None
        first = self._evaluator.snapshot.lattice.description(described.min())
        return tuple(a for a in first if described <= self._evaluator.column(a))

    def covers(self, intent: Intent) -> list[Intent]:
        return self.concepts.upper_covers(intent)

    def query(self, intent: Intent) -> Node:
        return all_of([*self._others, *self.concepts.conditions(intent)])

    def hits(self, intent: Intent) -> BitMap:
        return self._evaluator.documents(self.query(intent))

    def largest(self, intents: Iterable[Intent]) -> list[Intent]:
        return sorted(intents, key=lambda intent: -len(self.hits(intent)))[:_MOST_IN_A_ROW]

    def lower_covers(self, intent: Intent) -> Iterator[Intent]:
        """Only upper covers are stored, so these are reached by climbing from the main topics."""
        hits = self.hits(intent) & self.concepts.extent(intent)
        _, topics = divide(self._evaluator.snapshot, hits, 2 * _MOST_IN_A_ROW, list(intent))
        for topic in topics:
            lower = self.closure([*intent, topic.attribute])
            if lower is None or lower == intent:
                continue
            while intent not in (covers := self.covers(lower)):
                lower = next(cover for cover in covers if set(cover).issuperset(intent))
            yield lower
