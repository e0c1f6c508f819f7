# mypyc: compile
"""Short associative concepts that speak for a label.

The documents that have some of the newcomer's terms, tags and field values are the extent of one of
its associative concepts. Ferré induces a label that the whole extent has. Real tags have
exceptions, so here a concept speaks for a label as far as most of the extent has it.
"""

from collections.abc import Mapping
from math import sqrt
from typing import Final, NamedTuple

from pyroaring import BitMap

from lisd.query.language.syntax import Value

_MOST_ATTRIBUTES: Final = 3
_BEAM: Final = 2
_DOUBT: Final = 2.7  # the square of the normal quantile in Wilson's bound: 95%, one-sided
_PRICE: Final = 0.05  # of each attribute past the first

Attribute = int | Value
"""A term, or a tag or field value."""


class Association(NamedTuple):
    worth: float  # its strength, less the price of its attributes
    intent: tuple[Attribute, ...]  # not all of it: just enough to give the extent
    extent: BitMap


def strength(having: int, documents: int) -> float:
    """The share that has the label, at the low end of its Wilson interval."""
    spread = sqrt(_DOUBT * (having * (documents - having) / documents + _DOUBT / 4))
    return (having + _DOUBT / 2 - spread) / (documents + _DOUBT)


def strongest(extents: Mapping[Attribute, BitMap], members: BitMap) -> list[Association]:
    """Concepts over these attributes that hold some members, best first. Earlier ones win ties."""
    level = [
        Association(strength(having, len(extent)), (attribute,), extent)
        for attribute, extent in extents.items()
        if (having := extent.intersection_cardinality(members))
    ]
    found: list[Association] = []
    while level:
        level.sort(key=_worth, reverse=True)
        found += level
        best = max(map(_worth, found))
        level = [
            narrower
            for concept in level[:_BEAM]
            if len(concept.intent) < _MOST_ATTRIBUTES and best < 1 - _PRICE * len(concept.intent)
            for narrower in _narrowed(concept, extents, members)
        ]
    return sorted(found, key=_worth, reverse=True)


def _narrowed(
    concept: Association, extents: Mapping[Attribute, BitMap], members: BitMap
) -> list[Association]:
    """The concepts with one more attribute that are worth more."""
    found = []
    support = concept.extent & members
    price = _PRICE * len(concept.intent)
    for attribute, extent in extents.items():
        if attribute not in concept.intent and (having := support.intersection_cardinality(extent)):
            if strength(having, having) - price <= concept.worth:
                continue  # too few, even if no other document has these attributes
            worth = strength(having, concept.extent.intersection_cardinality(extent)) - price
            if worth > concept.worth:
                found.append(
                    Association(worth, (*concept.intent, attribute), concept.extent & extent)
                )
    return found


def _worth(concept: Association) -> float:
    return concept.worth
