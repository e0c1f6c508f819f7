"""Induced attributes: Definition 6 and Theorem 1 of Ferré's report."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pyroaring import FrozenBitMap

from lisd.fca.incremental.delta import Delta
from lisd.fca.incremental.incidence import Incidence

Attribute = TypeVar("Attribute")
Ordered = TypeVar("Ordered", int, str)


@dataclass(frozen=True)
class Induction(Generic[Attribute]):
    """All `support` objects that have the `explanation` also have the induced attribute."""

    explanation: frozenset[Attribute]
    support: int


def induce(context: Incidence, description: Iterable[int]) -> dict[int, list[Induction[int]]]:
    """Each induced attribute outside the description, with its inductions, best supported first.

    A modified concept induces only its own intent, so these all come from the new concepts.
    """
    attributes = sorted(set(description))
    delta = Delta(context, attributes)
    everything = FrozenBitMap(context.everything.objects())
    columns = {a: FrozenBitMap(context.column(a).objects()) for a in attributes}
    found = []
    for mask, generator in zip(delta.new, delta.generators, strict=True):
        intent = frozenset(delta.attributes(mask))
        extent = FrozenBitMap.intersection(*(columns[a] for a in intent), everything)
        found.append((Induction(intent, len(extent)), [a for a in generator if a not in intent]))
    return by_attribute(found)


def by_attribute(
    found: Iterable[tuple[Induction[Ordered], Iterable[Ordered]]],
) -> dict[Ordered, list[Induction[Ordered]]]:
    """Turn inductions with what each induces into attributes with their inductions."""
    induced = defaultdict(list)
    for induction, attributes in sorted(
        found, key=lambda pair: (-pair[0].support, sorted(pair[0].explanation))
    ):
        for attribute in attributes:
            induced[attribute].append(induction)
    return dict(induced)
