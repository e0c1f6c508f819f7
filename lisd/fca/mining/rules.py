"""Implications and association rules, with their figures."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lisd.fca.mining.basis import pseudo_intents
from lisd.fca.mining.covers import cover_graph
from lisd.fca.progress import MAX_STEPS, Budget, Progress
from lisd.fca.relation import Relation, Source, relation_of

MIN_CONFIDENCE = 0.8


@dataclass(frozen=True)
class Rule:
    """Of the `premise_support` objects with the premise, `support` have the conclusion too."""

    premise: tuple[str, ...]
    conclusion: tuple[str, ...]
    support: int
    premise_support: int
    context: Relation = field(repr=False, compare=False)

    @property
    def confidence(self) -> float:
        """1 for an implication, even one whose premise no object has."""
        return self.support / self.premise_support if self.premise_support else 1.0

    @property
    def lift(self) -> float | None:
        """How many times likelier the premise makes the conclusion; None with no support."""
        if not self.support:
            return None
        concluding = len(self.context.having(self.context.attribute_ids(self.conclusion)))
        return self.support * len(self.context.objects) / (self.premise_support * concluding)

    def __str__(self) -> str:
        premise = ", ".join(self.premise) or "(anything)"
        if not self.support:
            return f"{premise} → (no object)"
        percent = 100 if self.confidence == 1 else min(99, round(100 * self.confidence))
        return f"{premise} → {', '.join(self.conclusion)}, {percent}% of {self.premise_support:,}"


def implication_basis(
    context: Source,
    min_support: int = 0,
    *,
    max_steps: int | None = MAX_STEPS,
    progress: Progress | None = None,
) -> Iterator[Rule]:
    """The fewest implications from which all those with `min_support` objects follow.

    >>> from lisd.fca import Context
    >>> context = Context({"duck": ["flies", "swims"], "carp": ["swims"], "cat": []})
    >>> [str(rule) for rule in implication_basis(context)]
    ['flies → swims, 100% of 1']
    """
    context = relation_of(context)
    names = context.attribute_names
    budget = Budget(max_steps, progress)
    for premise, conclusion, support in pseudo_intents(context, min_support, budget):
        concluded = names(conclusion) if support else _without(context.attributes, premise)
        yield Rule(names(premise), concluded, support, support, context)


def _without(attributes: tuple[str, ...], positions: list[int]) -> tuple[str, ...]:
    rest = list(attributes)
    for position in sorted(positions, reverse=True):
        del rest[position]
    return tuple(rest)


def association_rules(
    context: Source,
    min_support: int = 1,
    min_confidence: float = MIN_CONFIDENCE,
    *,
    max_steps: int | None = MAX_STEPS,
    progress: Progress | None = None,
) -> Iterator[Rule]:
    """Luxenburger's basis of the rules with exceptions: one from each concept to a lower cover."""
    context = relation_of(context)
    names = context.attribute_names
    found = cover_graph(context.rows, min_support, max_steps, progress)
    budget = Budget(max_steps, progress)
    for lower in range(found.concept_count()):
        support = found.support(lower)
        for upper in found.upper_covers(lower):
            if support / found.support(upper) >= min_confidence:
                premise = found.intent(upper)
                budget.spend(2 + len(premise) // 8)
                conclusion = set(found.intent(lower)).difference(premise)
                yield Rule(
                    names(premise), names(conclusion), support, found.support(upper), context
                )
