"""Implications and association rules, with their figures."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from types import MappingProxyType

from lisd.fca.mining.basis import pseudo_intents
from lisd.fca.mining.covers import cover_graph
from lisd.fca.mining.ranking import best_concepts
from lisd.fca.progress import MAX_STEPS, Budget, Progress
from lisd.fca.relation import Relation, Source, relation_of

MIN_CONFIDENCE = 0.8
# With no minimum support given, one is chosen that leaves about this much to do.
FEASIBLE_CONCEPTS = 10_000
FEASIBLE_SEEDS = 500_000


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


@dataclass(frozen=True)
class Findings:
    """The best of `total` rules, all of which have at least `min_support` objects."""

    rules: tuple[Rule, ...]
    total: int
    min_support: int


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
    for premise, closure in pseudo_intents(context, min_support, budget):
        support = len(context.having(premise))
        yield Rule(names(premise), names(closure - premise), support, support, context)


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


def findings(
    context: Source,
    limit: int | None = 20,
    *,
    min_support: int | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    entailed: Mapping[str, Collection[str]] = MappingProxyType({}),
    max_steps: int | None = MAX_STEPS,
    progress: Progress | None = None,
) -> Findings:
    """Rules of both kinds, best first, down to a support that is by default quick to reach.

    `entailed` gives what an attribute brings with it by definition. A rule that concludes no
    more than that is no finding.
    """
    context = relation_of(context)
    if min_support is None:
        min_support = feasible_support(context)
    rules = implication_basis(context, min_support, max_steps=max_steps, progress=progress)
    if min_confidence < 1:
        partial = association_rules(
            context, min_support, min_confidence, max_steps=max_steps, progress=progress
        )
        rules = chain(rules, partial)
    found = [
        rule
        for rule in rules
        if set(rule.conclusion).difference(*(entailed.get(name, ()) for name in rule.premise))
    ]
    return Findings(tuple(_varied(found)[:limit]), len(found), min_support)


def feasible_support(context: Relation) -> int:
    """0 if the whole basis is quick to find, else a minimum support that makes it so."""
    best = best_concepts(context, FEASIBLE_CONCEPTS + 1, min_support=1, max_steps=None)
    if len(best) > FEASIBLE_CONCEPTS:
        return best[-1].concept.support + 1
    # Without a minimum, most seeds of a wide context only say that two attributes never meet.
    width = len(context.attributes)
    return 0 if width * max(len(best), width**2 // 32) <= FEASIBLE_SEEDS else 1


def _varied(rules: list[Rule]) -> list[Rule]:
    """The best-supported rule for each conclusion, then the second best for each, and so on.

    By support alone, the commonest subject would fill the first pages with near repeats.
    """
    concluded: Counter[str] = Counter()
    rounds = []
    for place, rule in enumerate(sorted(rules, key=_best_first)):
        rounds.append((min(concluded[name] for name in rule.conclusion), place, rule))
        concluded.update(rule.conclusion if rule.support else ())
    return [rule for *_, rule in sorted(rounds, key=lambda r: (not r[2].support, r[:2]))]


def _best_first(rule: Rule) -> tuple[object, ...]:
    return -rule.support, rule.premise_support, len(rule.premise), rule.premise, rule.conclusion
