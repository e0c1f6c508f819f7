"""The rules worth reading: of both kinds, down to a feasible support, and in a varied order."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from types import MappingProxyType

from lisd.fca.errors import LimitError
from lisd.fca.mining.ranking import best_concepts
from lisd.fca.mining.rules import MIN_CONFIDENCE, Rule, association_rules, implication_basis
from lisd.fca.mining.scaled import plainly
from lisd.fca.mining.targets import rules_about, targets_of
from lisd.fca.progress import MAX_STEPS, Budget, Progress
from lisd.fca.relation import Relation, Source, described, relation_of

# With no minimum support given, one is chosen that leaves about this much to do.
FEASIBLE_CONCEPTS = 10_000
FEASIBLE_STEPS = 600_000  # for the whole basis: about a second
# In a wider context, most of the whole basis only says that two attributes never meet.
NARROW = 250


@dataclass(frozen=True)
class Findings:
    """The best of `total` rules, all of which have at least `min_support` objects."""

    rules: tuple[Rule, ...]
    total: int
    min_support: int


def findings(
    context: Source,
    limit: int | None = 20,
    *,
    min_support: int | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    about: Iterable[str] = (),
    entailed: Mapping[str, Collection[str]] = MappingProxyType({}),
    max_steps: int | None = MAX_STEPS,
    progress: Progress | None = None,
) -> Findings:
    """Rules of both kinds, best first, down to a support that is by default quick to reach.

    `about` names the attributes, or columns of a scaled table, to be concluded. `entailed` gives
    what an attribute brings with it by definition: a rule that concludes no more is no finding.
    """
    context = relation_of(context)
    targets = targets_of(context, described(about))
    exact: Iterable[Rule] | None = None
    if min_support is None:
        min_support = _feasible_support(context)
        all_wanted = (min_support == 1 or min_confidence == 1) and not (targets or context.origins)
        if all_wanted and len(context.attributes) <= NARROW:
            with suppress(LimitError):
                steps = min(FEASIBLE_STEPS, max_steps or FEASIBLE_STEPS)
                exact, min_support = list(implication_basis(context, max_steps=steps)), 0
    rules: Iterable[Rule]
    if targets:
        budget = Budget(max_steps, progress)
        rules = rules_about(context, targets, min_support, min_confidence, budget)
    else:
        rules = exact or implication_basis(
            context, min_support, max_steps=max_steps, progress=progress
        )
        if min_confidence < 1:
            partial = association_rules(
                context, min_support, min_confidence, max_steps=max_steps, progress=progress
            )
            rules = chain(rules, partial)
    if context.origins:
        rules = plainly(context, rules)
    found = [
        rule
        for rule in rules
        if set(rule.conclusion).difference(*(entailed.get(name, ()) for name in rule.premise))
    ]
    return Findings(tuple(_varied(found)[:limit]), len(found), min_support)


def _feasible_support(context: Relation) -> int:
    best = best_concepts(context, FEASIBLE_CONCEPTS + 1, min_support=1, max_steps=None)
    # Cutting measurements into parts makes any two or three rows agree on something.
    least = min(1 + len(context.objects) // 30, 5) if context.origins else 1
    return max(least, best[-1].concept.support + 1) if len(best) > FEASIBLE_CONCEPTS else least


def _varied(rules: list[Rule]) -> list[Rule]:
    """The best-supported rule for each conclusion, then the second best for each, and so on.

    By support alone, the commonest subject would fill the first pages with near repeats.
    """
    concluded: Counter[str] = Counter()
    rounds = []
    for place, rule in enumerate(sorted(rules, key=_best_first)):
        rounds.append((min(concluded[name] for name in rule.conclusion), place, rule))
        concluded.update(rule.conclusion if rule.support else ())
    return [rule for *_, rule in sorted(rounds, key=lambda r: (_is_aside(r[2]), r[:2]))]


def _is_aside(rule: Rule) -> bool:
    """Whether it has no objects, or fields were added to a context and it mentions none."""
    origins = rule.context.origins
    unscaled = origins.keys().isdisjoint(rule.premise + rule.conclusion)
    return not rule.support or (bool(origins) and unscaled)


def _best_first(rule: Rule) -> tuple[object, ...]:
    return -rule.support, rule.premise_support, len(rule.premise), rule.premise, rule.conclusion
