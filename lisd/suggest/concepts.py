# mypyc: compile
"""Short associative concepts that speak for an attribute.

The documents that have some of the newcomer's terms are the extent of one of its associative
concepts, and those terms generate its intent. Ferré induces an attribute that the whole extent
has. Real tags have exceptions, so here a concept speaks for it as far as most of the extent does.
"""

from collections.abc import Mapping
from math import sqrt
from typing import Final, NamedTuple

from pyroaring import BitMap

_MOST_TERMS: Final = 3
_BEAM: Final = 2
_DOUBT: Final = 2.7  # the square of the normal quantile in Wilson's bound: 95%, one-sided
_PRICE_OF_A_TERM: Final = 0.05


class Association(NamedTuple):
    worth: float  # its strength, less a price for each term past the first
    terms: tuple[int, ...]
    extent: BitMap


def strength(having: int, documents: int) -> float:
    """The share that has the attribute, at the low end of its Wilson interval."""
    spread = sqrt(_DOUBT * (having * (documents - having) / documents + _DOUBT / 4))
    return (having + _DOUBT / 2 - spread) / (documents + _DOUBT)


def strongest(extents: Mapping[int, BitMap], members: BitMap) -> list[Association]:
    """Concepts over these terms that hold some members, best first. Earlier terms win ties."""
    level = [
        Association(strength(having, len(extent)), (term,), extent)
        for term, extent in extents.items()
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
            if len(concept.terms) < _MOST_TERMS and best < 1 - _PRICE_OF_A_TERM * len(concept.terms)
            for narrower in _narrowed(concept, extents, members)
        ]
    return sorted(found, key=_worth, reverse=True)


def _narrowed(
    concept: Association, extents: Mapping[int, BitMap], members: BitMap
) -> list[Association]:
    """The concepts with one more term that are worth more."""
    found = []
    support = concept.extent & members
    price = _PRICE_OF_A_TERM * len(concept.terms)
    for term, extent in extents.items():
        if term not in concept.terms and (having := support.intersection_cardinality(extent)):
            if strength(having, having) - price <= concept.worth:
                continue  # too few, even if no other document has these terms
            worth = strength(having, concept.extent.intersection_cardinality(extent)) - price
            if worth > concept.worth:
                found.append(Association(worth, (*concept.terms, term), concept.extent & extent))
    return found


def _worth(concept: Association) -> float:
    return concept.worth
