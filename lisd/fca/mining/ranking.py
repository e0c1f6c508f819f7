"""The best concepts, found without visiting the rest.

Neither score exceeds a concept's support. So once enough concepts are in hand, the worst of
their scores becomes In-Close's minimum support.
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import ceil
from typing import Literal, NamedTuple

from lisd.fca.inclose import Branches, map_branches
from lisd.fca.mining.stability import Stability, stability_bits
from lisd.fca.progress import MAX_STEPS, Budget, Progress
from lisd.fca.relation import Concept, Relation, Source, relation_of

BATCH = 32  # concepts between two chances to raise the minimum support


@dataclass(frozen=True)
class Ranked:
    """`stability` is known only where it decided the rank."""

    concept: Concept
    stability: Stability | None


class _Entry(NamedTuple):
    """Sorts best first, with no ties, so the result is the same however the work is split."""

    minus_score: float
    minus_support: int
    size: int
    intent: list[int]


def best_concepts(
    context: Source,
    limit: int | None = 20,
    *,
    by: Literal["support", "stability"] = "support",
    min_support: int | None = None,
    max_steps: int | None = MAX_STEPS,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[Ranked]:
    """The `limit` best concepts, best first.

    By default a bottom with no objects is listed by support, but not as the most stable.
    Raises `LimitError` past `max_steps`, which on an executor holds for each task.
    """
    context = relation_of(context)
    if by not in ("support", "stability"):
        raise ValueError(f"concepts are ranked by support or stability, not by {by!r}")
    if min_support is None:
        min_support = 1 if by == "stability" else 0
    if limit == 0:
        return []
    budget = Budget(max_steps, None if executor else progress)
    task = partial(_best_of, limit, context if by == "stability" else None, budget)
    entries = chain.from_iterable(map_branches(task, context.rows, min_support, executor))
    found = [
        Ranked(
            Concept(context.attribute_names(entry.intent), -entry.minus_support, context),
            Stability(-entry.minus_score) if by == "stability" else None,
        )
        for entry in sorted(entries)[:limit]
    ]
    # The bottom is perfectly stable however small it is, so the search may have passed it by.
    bottom = context.concept(context.attributes)
    if bottom.support >= min_support:
        found = [ranked for ranked in found if ranked.concept != bottom]
        if by == "stability":
            found.insert(0, Ranked(bottom, Stability(stability_bits(bottom, budget))))
        else:
            found.append(Ranked(bottom, None))
    return found[:limit]


def _best_of(
    limit: int | None, stability_in: Relation | None, budget: Budget, branches: Branches
) -> list[_Entry]:
    """The best of one share: by stability in the given context, else by support."""
    search = branches.search()
    best: list[_Entry] = []
    floor = 0.0
    while batch := search.advance(BATCH):
        budget.spend(len(batch))
        for intent, support in batch:
            score: float = support
            if stability_in and support >= floor:
                concept = Concept(stability_in.attribute_names(intent), support, stability_in)
                score = stability_bits(concept, budget, floor)
            if score >= floor:
                budget.spend(2 + len(intent) // 8)  # for the memory that it may keep
                best.append(_Entry(-score, -support, len(intent), sorted(intent)))
            if limit and len(best) > limit * 1.25:
                best = sorted(best)[:limit]
                floor = -best[-1].minus_score
                search.min_support = max(search.min_support, ceil(min(floor, len(branches.table))))
    return sorted(best)[:limit]
