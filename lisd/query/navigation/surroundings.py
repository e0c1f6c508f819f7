"""The part of the stored lattice around a query: the concepts above, beside and below its own.

`about:oil` also finds documents that the lattice holds only under `crude oil`. So a concept is
counted by its query, which asks for its whole intent: then counts never grow on the way down.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from pyroaring import BitMap

from lisd.query.fields.catalogue import BUILT_IN
from lisd.query.language.syntax import Group, Node, Value, all_of, conditions, to_text
from lisd.query.navigation.concepts import Concepts, Intent
from lisd.query.navigation.topics import divide
from lisd.query.search.evaluate import Evaluator, intersection
from lisd.store.lattice import MAX_ATTRIBUTES

# A diagram with more than five boxes in a row is no longer taken in at a glance.
_MOST_IN_A_ROW = 5
_MOST_SIBLINGS = _MOST_IN_A_ROW - 1
_MOST_TAGS = _MOST_IN_A_ROW // 2  # among the subconcepts, which large tags would otherwise fill


@dataclass(frozen=True, slots=True)
class Vertex:
    """A concept in the diagram."""

    query: str
    count: int  # the hits of that query
    attributes: tuple[Value, ...]  # as few of its intent as tell it; none for the top
    covers: tuple[str, ...]  # the queries of those of its upper covers that are listed


@dataclass(frozen=True, slots=True)
class Surroundings:
    here: Vertex
    above: tuple[Vertex, ...]  # upper covers; above a top that is narrowed, the whole library
    beside: tuple[Vertex, ...]  # other lower covers of those, which share some hits with it
    below: tuple[Vertex, ...]  # lower covers, named by what they add
    within: str  # the conditions that are no attributes. The concepts' queries keep them.


def surroundings(evaluator: Evaluator, node: Node) -> Surroundings | None:
    """A plain word stands at its key term, if it is one. None if no hit is in the lattice."""
    if not evaluator.documents(node).intersect(evaluator.snapshot.lattice.described()):
        return None
    view, here = _placed(evaluator, node)
    hits = view.hits(here)
    above, below = view.largest(view.covers(here)), view.largest(view.lower_covers(here))

    def siblings(candidates: Iterable[Intent]) -> Iterator[Intent]:
        for intent in candidates:
            others = view.hits(intent)
            overlaps = others.intersect(hits) and not (others <= hits or hits <= others)
            if overlaps and not set(view.covers(intent)).isdisjoint(above):
                yield intent

    # Other parents of the subconcepts close the diamonds that make a lattice more than a tree.
    parents = view.largest(siblings(chain(*map(view.covers, below))))
    beside = _first(chain(parents, siblings(chain(*map(view.lower_covers, above)))), _MOST_SIBLINGS)
    listed = here, *above, *beside, *below
    around = Surroundings(
        view.vertex(here, listed),
        tuple(view.vertex(intent, listed) for intent in above),
        tuple(view.vertex(intent, listed) for intent in beside),
        tuple(view.vertex(intent, listed, here) for intent in below),
        view.query(()),
    )
    is_narrowed_top = not above and len(hits) < len(evaluator.snapshot.everything)
    return _in_the_library(evaluator, around, hits, below) if is_narrowed_top else around


def _in_the_library(
    evaluator: Evaluator, around: Surroundings, hits: BitMap, below: list[Intent]
) -> Surroundings:
    """Above a narrowed top stand all documents, and beside it its subconcepts, not narrowed."""
    whole, beside, lower = _View(evaluator, []), list[Vertex](), []
    for intent, vertex in zip(below, around.below, strict=True):
        if len(beside) < _MOST_SIBLINGS and not whole.hits(intent) <= hits:
            beside.append(replace(whole.vertex(intent, ()), covers=("",)))
            vertex = replace(vertex, covers=(*vertex.covers, beside[-1].query))
        lower.append(vertex)
    here, top = replace(around.here, covers=("",)), whole.vertex((), ())
    return Surroundings(here, (top,), tuple(beside), tuple(lower), around.within)


def _placed(evaluator: Evaluator, node: Node) -> tuple["_View", Intent]:
    """At as many of the query's leading attributes as have a concept with just their hits."""
    parts = conditions(node)
    attributes = {p: a for p in parts if (a := _attribute(evaluator, p)) is not None}
    placed = dict(islice(attributes.items(), MAX_ATTRIBUTES))
    while True:
        view = _View(evaluator, [part for part in parts if part not in placed])
        own = tuple(placed.values())
        here = view.closure(own)
        if here is not None and (not own or view.hits(here) == view.hits(own) != BitMap()):
            return view, here
        placed.popitem()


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
        self._concepts = Concepts(evaluator)
        self._evaluator = evaluator
        self._others = others
        self._hits: dict[Intent, BitMap] = {(): evaluator.documents(all_of(others))}

    def closure(self, attributes: Intent) -> Intent | None:
        """None if no description has them all."""
        if attributes:
            concept = self._concepts.concept(attributes)
            return concept[0] if concept else None
        lattice = self._evaluator.snapshot.lattice  # the top has only documents that are described
        described = lattice.described()
        first = lattice.description(described.min())
        return tuple(a for a in first if described <= self._evaluator.column(a))

    def covers(self, intent: Intent) -> list[Intent]:
        return self._concepts.upper_covers(intent)

    def hits(self, attributes: Intent) -> BitMap:
        if attributes not in self._hits:
            last = self._evaluator.documents(self._evaluator.name(attributes[-1]))
            self._hits[attributes] = self.hits(attributes[:-1]) & last
        return self._hits[attributes]

    def generator(self, intent: Intent) -> Intent:
        """As few of its attributes as have the same hits in the whole library."""
        evaluator = self._evaluator
        columns = {a: evaluator.documents(evaluator.name(a)) for a in intent}
        size = len(intersection(list(columns.values()))) if intent else 0
        for attribute in sorted(intent, key=lambda a: len(columns[a])):
            rest = [column for other, column in columns.items() if other != attribute]
            if rest and len(intersection(rest)) == size:
                del columns[attribute]
        return tuple(columns)

    def query(self, intent: Intent) -> str:
        return to_text(all_of([*self._others, *map(self._evaluator.name, self.generator(intent))]))

    def vertex(self, intent: Intent, listed: Sequence[Intent], known: Intent = ()) -> Vertex:
        covers = self.covers(intent) if listed else []
        return Vertex(
            self.query(intent),
            len(self.hits(intent)),
            tuple(self._evaluator.name(a) for a in self.generator(intent) if a not in known),
            tuple(self.query(cover) for cover in covers if cover in listed),
        )

    def largest(self, intents: Iterable[Intent]) -> list[Intent]:
        ranked = sorted(dict.fromkeys(intents), key=lambda intent: -len(self.hits(intent)))
        return ranked[:_MOST_IN_A_ROW]

    def lower_covers(self, intent: Intent) -> Iterator[Intent]:
        """Only upper covers are stored, so these are reached by climbing from topics and tags."""
        evaluator, hits = self._evaluator, self.hits(intent)
        topics = divide(evaluator.snapshot, hits, 2 * _MOST_IN_A_ROW, list(intent)).best
        tags = BUILT_IN["tag"].logics[0].divide(evaluator, hits, "", _MOST_TAGS).steps
        leads = [
            *(t.attribute for t in topics),
            *(_attribute(evaluator, t.condition) for t in tags),
        ]
        for lead in leads:
            lower = None if lead is None else self.closure((*intent, lead))
            if lower is None or lower == intent:
                continue
            while intent not in (covers := self.covers(lower)):
                lower = next(cover for cover in covers if set(cover).issuperset(intent))
            if 0 < len(self.hits(lower)) < len(hits):
                yield lower
