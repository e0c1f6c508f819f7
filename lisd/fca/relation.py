"""Objects, attributes and the two derivations (Ganter and Wille, Formal Concept Analysis, 1999).

This is the part of a `Context` that the algorithms read, so it knows none of them.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

from pyroaring import AbstractBitMap, BitMap

from lisd.fca.errors import ContextError

Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True)
class Concept:
    """Some objects and the attributes they share. Names come in the context's order."""

    intent: tuple[str, ...]
    support: int
    context: "Relation" = field(repr=False, compare=False)

    @property
    def extent(self) -> tuple[str, ...]:
        return self.context.extent(self.intent)


class Origin(NamedTuple):
    """The column of a table that an attribute was scaled from."""

    heading: str
    several: bool  # whether an object may have several values there


class Relation:
    """Algorithms work on `rows` and `columns`, where a name is its position.

    In a scaled table, `origins` says where each attribute came from.
    """

    def __init__(
        self,
        descriptions: Mapping[Any, Iterable[Hashable]],
        attributes: Iterable[Hashable] | None = None,
        *,
        origins: Mapping[str, Origin] | None = None,
    ) -> None:
        if hasattr(descriptions, "columns"):
            raise TypeError("expected each object's attributes; fca.scale reads a data frame")
        if not isinstance(descriptions, Mapping):
            raise TypeError(f"expected a dict of objects, not {type(descriptions).__name__}")
        having = [set(described(description)) for description in descriptions.values()]
        if attributes is None:
            denied = (each for each in descriptions.values() if isinstance(each, Mapping))
            attributes = _in_order(set().union(*having, *denied))
        self.objects = _as_strings(descriptions, "objects")
        self.attributes = _as_strings(dict.fromkeys(_several(attributes)), "attributes")
        self.rows = tuple(tuple(self.attribute_ids(names)) for names in having)
        self.origins = origins or {}

    @classmethod
    def of_rows(
        cls,
        objects: Iterable[str],
        attributes: Iterable[str],
        rows: Iterable[Iterable[int]],
        origins: Mapping[str, Origin] | None = None,
    ) -> Self:
        """From distinct names, and each object's attributes as ascending positions."""
        context = cls({}, origins=origins)
        context.objects, context.attributes = tuple(objects), tuple(attributes)
        context.rows = tuple(map(tuple, rows))
        return context

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Relation)
            and self.objects == other.objects
            and self.attributes == other.attributes
            and self.rows == other.rows
        )

    def __repr__(self) -> str:
        return f"<Context of {len(self.objects)} objects and {len(self.attributes)} attributes>"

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

    def select(self, attributes: Iterable[str]) -> Self:
        """The context of the objects that have all these attributes, without empty columns."""
        chosen = self.having(self.attribute_ids(attributes))
        kept = {old: new for new, old in enumerate(sorted(self.counts(chosen)))}
        return self.of_rows(
            (self.objects[i] for i in chosen),
            self.attribute_names(kept),
            (map(kept.__getitem__, self.rows[i]) for i in chosen),
            self.origins,
        )

    def project(self, attributes: Iterable[str]) -> Self:
        """The context of all objects, with only these attributes."""
        kept = {old: new for new, old in enumerate(sorted(set(self.attribute_ids(attributes))))}
        rows = ([kept[i] for i in row if i in kept] for row in self.rows)
        return self.of_rows(self.objects, self.attribute_names(kept), rows, self.origins)

    # The same on positions.

    @cached_property
    def _object_ids(self) -> dict[Hashable, int]:
        return {name: i for i, name in enumerate(self.objects)}

    @cached_property
    def _attribute_ids(self) -> dict[Hashable, int]:
        return {name: i for i, name in enumerate(self.attributes)}

    @cached_property
    def columns(self) -> tuple[BitMap, ...]:
        """For each attribute, the objects that have it."""
        columns = tuple(BitMap() for _ in self.attributes)
        for i, row in enumerate(self.rows):
            for attribute in row:
                columns[attribute].add(i)
        return columns

    def attribute_ids(self, names: Iterable[Hashable]) -> list[int]:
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


@runtime_checkable
class Changing(Protocol):
    """A `Lattice`, as the algorithms below it see it."""

    def context(self) -> Relation: ...


Source = Relation | Changing


def relation_of(source: Source) -> Relation:
    if isinstance(source, Relation):
        return source
    if isinstance(source, Changing) and callable(source.context):
        return source.context()
    raise TypeError(f"expected a Context or a Lattice, not {type(source).__name__}")


def described(description: Iterable[Name]) -> Iterable[Name]:
    """The attributes that a description lists, or maps to True."""
    if not isinstance(description, Mapping):
        return _several(description)
    for name, mark in description.items():
        if mark not in (True, False, None):
            raise ContextError(
                f"{name!r} is {mark!r}, which is neither True nor False; "
                "fca.scale turns values into attributes"
            )
    return [name for name, mark in description.items() if mark]


def _several(names: Iterable[Name]) -> Iterable[Name]:
    if isinstance(names, str | bytes):
        raise TypeError(f"expected a list of names, not the string {names!r}")
    return names


def _in_order(names: Collection[Any]) -> list[Hashable]:
    if any(isinstance(name, bool) for name in names):
        raise TypeError("expected the names of attributes, or a dict from each to True or False")
    try:
        return sorted(names)
    except TypeError:  # numbers among strings
        return sorted(names, key=str)


def _as_strings(names: Collection[Hashable], kind: str) -> tuple[str, ...]:
    strings = tuple(map(str, names))
    if len(set(strings)) < len(strings):
        [(twice, _)] = Counter(strings).most_common(1)
        raise ContextError(f"two {kind} are both {twice!r} as strings")
    return strings


def _ids(names: Iterable[Hashable], ids: Mapping[Hashable, int], kind: str) -> list[int]:
    try:
        return sorted([ids[str(name)] for name in _several(names)])
    except KeyError as error:
        raise ContextError(f"the context has no {kind} {error.args[0]!r}") from None
