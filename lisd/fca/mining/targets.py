"""The rules that conclude chosen attributes. A basis may hold them only by way of others."""

from collections.abc import Collection, Iterable, Iterator

from pyroaring import BitMap

from lisd.fca.errors import ContextError
from lisd.fca.inclose import mine
from lisd.fca.mining.rules import Rule
from lisd.fca.mining.scaled import shortest
from lisd.fca.progress import Budget
from lisd.fca.relation import Relation


def targets_of(context: Relation, names: Iterable[str]) -> list[int]:
    """The attributes with these names, or from the columns with these headings."""
    targets: set[str] = set()
    for name in names:
        scaled = {a for a, o in context.origins.items() if o.heading.casefold() == name.casefold()}
        found = {name, *scaled}.intersection(context.attributes)
        if not found:
            raise ContextError(f"the context has no attribute or column {name!r}")
        targets |= found
    return context.attribute_ids(targets)


def rules_about(
    context: Relation,
    targets: Collection[int],
    min_support: int,
    min_confidence: float,
    budget: Budget,
) -> Iterator[Rule]:
    """Each rule from other attributes to a target that is more confident than all wider ones."""
    rows = [[m for m in row if m not in targets] for row in context.rows]
    kept: dict[int, list[tuple[BitMap, float]]] = {target: [] for target in targets}
    premises = []
    for intent, size in mine(rows, min_support):
        budget.spend(2 + len(intent) // 8)
        premises.append((-size, intent))
    for _, intent in sorted(premises):
        extent = context.having(intent)
        for target, wider in kept.items():
            support = extent.intersection_cardinality(context.columns[target])
            confidence = support / len(extent)
            if support >= max(min_support, 1) and confidence >= min_confidence:
                budget.spend(len(wider) // 8)
                if not any(confidence <= theirs and extent <= other for other, theirs in wider):
                    wider.append((extent, confidence))
                    premise = shortest(context, context.attribute_names(intent))
                    conclusion = context.attribute_names([target])
                    yield Rule(premise, conclusion, support, len(extent), context)
