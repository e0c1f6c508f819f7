"""Formal contexts and their concepts (Ganter and Wille, Formal Concept Analysis, 1999)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from pyroaring import AbstractBitMap, BitMap

from lisd.fca.errors import ContextError


@dataclass(frozen=True)
class Concept:
    """Some objects and the attributes they share. Names come in the context's order."""

    intent: tuple[str, ...]
    support: int
    context: "Context" = field(repr=False, compare=False)

    @property
    def extent(self) -> tuple[str, ...]:
        return self.context.extent(self.intent)


class Context:
    """Which objects have which attributes. It never changes once made.

    `attributes` fixes their order and may name some that no object has. By default they are
    sorted. Algorithms work on `rows` and `columns`, where a name is its position.

    >>> context = Context({"duck": ["flies", "swims"], "carp": ["swims"], "bat": ["flies"]})
    >>> context.attribute_concept("swims").extent
    ('duck', 'carp')
    """

    def __init__(
        self, descriptions: Mapping[str, Iterable[str]], attributes: Iterable[str] | None = None
    ) -> None:
        described = [set(_several(description)) for description in descriptions.values()]
        if attributes is None:
            attributes = sorted(set().union(*described))
        self.objects = tuple(descriptions)
        self.attributes = tuple(dict.fromkeys(attributes))
        self._object_ids = {name: i for i, name in enumerate(self.objects)}
        self._attribute_ids = {name: i for i, name in enumerate(self.attributes)}
        self.rows = tuple(tuple(self.attribute_ids(names)) for names in described)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Context)
            and self.objects == other.objects
            and self.attributes == other.attributes
            and self.rows == other.rows
        )

    def __repr__(self) -> str:
        return f"<Context of {len(self.objects)} objects and {len(self.attributes)} attributes>"

    def _repr_svg_(self) -> str:
        """A notebook shows a context as its lattice."""
        from lisd.fca.drawing.hasse import hasse_diagram
        from lisd.fca.drawing.render import to_svg

        return to_svg(hasse_diagram(self))

    def extent(self, attributes: Iterable[str]) -> tuple[str, ...]:
        """The objects that have all these attributes."""
        return tuple(self.objects[i] for i in self.having(self.attribute_ids(attributes)))

    def intent(self, objects: Iterable[str]) -> tuple[str, ...]:
        """The attributes that all these objects have."""
        return self.attribute_names(self.shared(_ids(objects, self._object_ids, "object")))

    def closure(self, attributes: Iterable[str]) -> tuple[str, ...]:
        """These attributes and all that they imply."""
        return self.concept(attributes).intent

    def concept(self, attributes: Iterable[str] = ()) -> Concept:
        """The greatest concept with these attributes; with none, the top."""
        return self._concept_of(self.having(self.attribute_ids(attributes)))

    def attribute_concept(self, attribute: str) -> Concept:
        """The greatest concept with this attribute in its intent."""
        return self.concept([attribute])

    def object_concept(self, name: str) -> Concept:
        """The least concept with this object in its extent."""
        return self.concept(self.intent([name]))

    def meet(self, *concepts: Concept) -> Concept:
        """The greatest concept below all of these."""
        return self.concept(name for concept in concepts for name in concept.intent)

    def join(self, *concepts: Concept) -> Concept:
        """The least concept above all of these."""
        return self.concept(set(self.attributes).intersection(*(c.intent for c in concepts)))

    def upper_covers(self, concept: Concept) -> list[Concept]:
        """The concepts directly above, found from the most that each other object shares."""
        intent = frozenset(self.attribute_ids(concept.intent))
        overlaps = {intent.intersection(row) for row in self.rows} - {intent}
        maximal: list[frozenset[int]] = []
        for overlap in sorted(overlaps, key=lambda ids: (-len(ids), sorted(ids))):
            if not any(overlap < other for other in maximal):
                maximal.append(overlap)
        return [self._concept_of(self.having(overlap)) for overlap in maximal]

    def lower_covers(self, concept: Concept) -> list[Concept]:
        """The concepts directly below, best supported first."""
        extent = self.having(self.attribute_ids(concept.intent))
        counts = self.counts(extent)
        covers: dict[Concept, None] = {}
        for attribute, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
            if count < len(extent):
                intent = self.shared(extent & self.columns[attribute])
                if all(counts[other] in (count, len(extent)) for other in intent):
                    covers[Concept(self.attribute_names(intent), count, self)] = None
        if not covers and len(concept.intent) < len(self.attributes):
            return [self.concept(self.attributes)]
        return list(covers)

    def select(self, attributes: Iterable[str]) -> "Context":
        """The context of the objects that have all these attributes, without empty columns."""
        chosen = self.having(self.attribute_ids(attributes))
        return Context(
            {self.objects[i]: self.attribute_names(self.rows[i]) for i in chosen},
            self.attribute_names(self.counts(chosen)),
        )

    # The same on positions.

    @cached_property
    def columns(self) -> tuple[BitMap, ...]:
        """For each attribute, the objects that have it."""
        columns = tuple(BitMap() for _ in self.attributes)
        for i, row in enumerate(self.rows):
            for attribute in row:
                columns[attribute].add(i)
        return columns

    def attribute_ids(self, names: Iterable[str]) -> list[int]:
        return _ids(names, self._attribute_ids, "attribute")

    def attribute_names(self, ids: Iterable[int]) -> tuple[str, ...]:
        return tuple([self.attributes[i] for i in sorted(ids)])

    def having(self, attribute_ids: Iterable[int]) -> BitMap:
        columns = [self.columns[i] for i in attribute_ids]
        return BitMap.intersection(*columns) if columns else BitMap(range(len(self.objects)))

    def shared(self, object_ids: Iterable[int]) -> list[int]:
        objects = BitMap(object_ids)
        if not objects:
            return list(range(len(self.attributes)))
        return [i for i in self.rows[objects.min()] if objects <= self.columns[i]]

    def counts(self, objects: AbstractBitMap) -> Counter[int]:
        """How many of these objects have each attribute that any has."""
        if objects and len(objects) * len(self.rows[objects.min()]) > 8 * len(self.attributes):
            counts = enumerate(map(objects.intersection_cardinality, self.columns))
            return Counter({attribute: count for attribute, count in counts if count})
        return Counter(chain.from_iterable(map(self.rows.__getitem__, objects)))

    def _concept_of(self, extent: BitMap) -> Concept:
        return Concept(self.attribute_names(self.shared(extent)), len(extent), self)


def _several(names: Iterable[str]) -> Iterable[str]:
    if isinstance(names, str):
        raise TypeError(f"expected a list of names, not the string {names!r}")
    return names


def _ids(names: Iterable[str], ids: Mapping[str, int], kind: str) -> list[int]:
    try:
        return sorted([ids[name] for name in _several(names)])
    except KeyError as error:
        raise ContextError(f"the context has no {kind} {error.args[0]!r}") from None
