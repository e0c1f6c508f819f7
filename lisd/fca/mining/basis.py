"""The canonical basis of implications (Guigues and Duquenne, 1986), above a minimum support.

Its premises are the pseudo-intents. Call a set saturated if it holds the closure of each of its
subsets whose closure is smaller than its own. The pseudo-intents with closure C are the minimal
saturated sets with closure C, other than C. Each is the saturation of a seed: the empty set, or
an intent plus one attribute. So the work follows the number of supported concepts, where
NextClosure would try every attribute at every step.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyroaring import BitMap, FrozenBitMap

from lisd.fca.mining.covers import cover_graph
from lisd.fca.mining.premises import Premises
from lisd.fca.progress import Budget
from lisd.fca.relation import Relation

Attributes = frozenset[int]
Seed = tuple[int, ...]

SEED_STEPS = 4  # a seed is kept until the end, so it counts for more than a glance


def pseudo_intents(
    context: Relation, min_support: int, budget: Budget
) -> Iterator[tuple[Attributes, Attributes]]:
    """Each pseudo-intent with its closure, best supported first."""
    seeds: dict[FrozenBitMap, list[Seed]] = defaultdict(list)
    for seed, extent in _seeds(context, min_support, budget):
        budget.spend(SEED_STEPS + len(seed) // 8)
        seeds[extent].append(seed)

    basis = Premises()
    for extent in sorted(seeds, key=len, reverse=True):
        closure = frozenset(context.shared(extent))
        saturated = set()
        for seed in seeds.pop(extent):
            budget.spend()
            saturated.add(basis.close(frozenset(seed), len(closure)))
        for premise in sorted(saturated - {closure}, key=len):
            if basis.violated(premise) is None:
                budget.spend(len(closure) // 4)  # with no support, that is every attribute
                basis.add(premise, closure)
                yield premise, closure


def _seeds(
    context: Relation, min_support: int, budget: Budget
) -> Iterator[tuple[Seed, FrozenBitMap]]:
    """The supported seeds, with their extents.

    A seed is needless if an upper cover plus the same attribute has the same extent. So the
    attribute must occur among the objects that each upper cover has beyond this concept's.
    """
    if len(context.objects) >= min_support:
        yield (), FrozenBitMap(context.having([]))
    found = cover_graph(context.rows, min_support, budget.limit, budget.progress)
    budget.spend(found.concept_count())
    for concept in range(found.concept_count()):
        intent = found.intent(concept)
        extent = FrozenBitMap(context.having(intent))
        gains = [context.having(found.intent(up)) - extent for up in found.upper_covers(concept)]
        attributes = set(_candidates(context, extent, gains, min_support)).difference(intent)
        budget.spend(len(attributes) // 4)
        for attribute in attributes:
            column = context.columns[attribute]
            if all(map(column.intersect, gains)):
                yield (*intent, attribute), extent & column


def _candidates(
    context: Relation, extent: FrozenBitMap, gains: list[BitMap], min_support: int
) -> Iterable[int]:
    if min_support > 0:
        return (m for m, count in context.counts(extent).items() if count >= min_support)
    return context.counts(min(gains, key=len)) if gains else range(len(context.attributes))
