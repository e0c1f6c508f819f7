"""Intensional stability (Kuznetsov, "On stability of a formal concept", 2007).

Keep each object of a concept with probability one half. Its stability is the chance that those
kept still share nothing but the intent. That fails when, for some other attribute, all the
objects that lack it are lost. Large concepts hardly ever fail, so stability is also given in
bits, as -log2 of the chance of failure (Buzmakov, Kuznetsov and Napoli, 2014).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, log2

from lisd.fca.progress import MAX_STEPS, Budget
from lisd.fca.relation import Concept

MARGIN = 40  # a way to fail that is this many bits less likely than another is left out


@dataclass(frozen=True, order=True)
class Stability:
    """`bits` is at most the support, except that the bottom concept cannot fail."""

    bits: float

    @property
    def probability(self) -> float:
        return float(1 - 2**-self.bits)


def stability_of(concept: Concept) -> Stability:
    """Right to six decimals. Raises `LimitError` rather than take minutes: it is #P-hard.

    >>> from lisd.fca import Context
    >>> context = Context({"duck": ["flies", "swims"], "carp": ["swims"], "bat": ["flies"]})
    >>> stability_of(context.attribute_concept("swims")).probability
    0.5
    """
    return Stability(stability_bits(concept, Budget(MAX_STEPS)))


def stability_bits(concept: Concept, budget: Budget, floor: float = 0) -> float:
    """The stability in bits, or just some value below `floor` if it is that low."""
    context = concept.context
    if len(concept.intent) == len(context.attributes):
        return inf
    extent = context.having(context.attribute_ids(concept.intent))
    budget.spend(len(extent) // 8)
    lacking = {m: len(extent) - n for m, n in context.counts(extent).items() if n < len(extent)}
    fewest = min(lacking.values(), default=len(extent))
    if fewest < floor or not lacking:
        return fewest
    gaps = [
        sum(1 << extent.rank(i) for i in extent - context.columns[attribute])
        for attribute, count in lacking.items()
        if count <= fewest + MARGIN
    ]
    scaled = _Losses(budget).chance(_minimal(gaps), scale=fewest)
    return round(max(0.0, fewest - log2(scaled)), 9)  # rounded, so that equals tie


class _Losses:
    """The chance that some set of objects, each a bit mask, is lost whole."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.known: dict[tuple[int, ...], float] = {}

    def chance(self, gaps: tuple[int, ...], scale: int = 0) -> float:
        """Times 2**scale, against underflow. Sums over which gap is the first to be lost."""
        self.budget.spend(len(gaps) + len(gaps) ** 2 // 8)
        total = 0.0
        for i, gap in enumerate(gaps):
            rests = (earlier & ~gap for earlier in gaps[:i])
            others = _minimal(rest for rest in rests if rest.bit_count() <= MARGIN)
            if others not in self.known:
                self.known[others] = self.chance(others)
            total += 2.0 ** (scale - gap.bit_count()) * (1 - self.known[others])
        return total


def _minimal(masks: Iterable[int]) -> tuple[int, ...]:
    """The masks that contain no other, smallest first."""
    kept: list[int] = []
    for mask in sorted(set(masks), key=lambda mask: (mask.bit_count(), mask)):
        if not any(other & mask == other for other in kept):
            kept.append(mask)
    return tuple(kept)
