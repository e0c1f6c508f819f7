"""The canonical basis of implications (Guigues and Duquenne, 1986), above a minimum support.

Its premises are the pseudo-intents. Call a set saturated if it holds the closure of each of its
subsets whose closure is smaller than its own. The pseudo-intents with closure C are the minimal
saturated sets with closure C, other than C. Each is the saturation of the empty set or of some
intent plus one attribute, so In-Close supplies every seed, and the work follows the number of
supported concepts.
"""

from collections import defaultdict
from collections.abc import Iterator

from pyroaring import FrozenBitMap

from lisd.fca.context import Context
from lisd.fca.inclose import mine
from lisd.fca.premises import Premises
from lisd.fca.progress import Budget

Attributes = frozenset[int]


def pseudo_intents(
    context: Context, min_support: int, budget: Budget
) -> Iterator[tuple[Attributes, Attributes]]:
    """Each pseudo-intent with its closure, best supported first."""
    seeds = _seeds(context, min_support, budget)
    basis = Premises()
    for extent in sorted(seeds, key=len, reverse=True):
        closure = frozenset(context.shared(extent))
        saturated = set()
        for seed in seeds[extent]:
            budget.spend()
            saturated.add(basis.close(seed, len(closure)))
        for premise in sorted(saturated - {closure}, key=len):
            if basis.violated(premise) is None:
                basis.add(premise, closure)
                yield premise, closure


def _seeds(
    context: Context, min_support: int, budget: Budget
) -> dict[FrozenBitMap, set[Attributes]]:
    """The supported seeds that are not intents themselves, by extent."""
    intents = set()
    for mined, _ in mine(context.rows, min_support):
        budget.spend()
        intents.add(frozenset(mined))

    seeds = defaultdict(set)
    if len(context.objects) >= min_support:
        seeds[FrozenBitMap(context.having([]))].add(frozenset[int]())
    for intent in intents:
        extent = FrozenBitMap(context.having(intent))
        if min_support > 0:
            supported = [m for m, count in context.counts(extent).items() if count >= min_support]
        else:
            supported = list(range(len(context.attributes)))
        budget.spend(len(supported) - len(intent))
        for attribute in supported:
            if attribute not in intent and (seed := intent | {attribute}) not in intents:
                seeds[extent & context.columns[attribute]].add(seed)
    return seeds
