"""Rules of a scaled table, without what the scales make true by definition."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lisd.fca.mining.rules import Rule
from lisd.fca.relation import Relation


def plainly(context: Relation, rules: Iterable[Rule]) -> Iterator[Rule]:
    """The same rules and figures in fewer words, each once, and none about one column alone."""
    seen = set()
    for rule in rules:
        premise = shortest(context, rule.premise)
        conclusion = list(rule.conclusion)
        for name in rule.conclusion if rule.support else ():
            if any(_entails(context, other, name) for other in (*premise, *conclusion)):
                conclusion.remove(name)
        sides = (*premise, *conclusion) if rule.support else premise
        origins = set(map(context.origins.get, sides))
        if premise and len(origins) == 1 and (only := origins.pop()) and not only.several:
            continue
        if conclusion and (premise, *conclusion) not in seen:
            seen.add((premise, *conclusion))
            yield replace(rule, premise=premise, conclusion=tuple(conclusion))


def shortest(context: Relation, premise: Iterable[str]) -> tuple[str, ...]:
    """Some of the attributes with the same objects, of which none can be spared."""
    kept = context.attribute_ids(premise)
    support = len(context.having(kept))
    for attribute in sorted(kept, key=lambda attribute: -len(context.columns[attribute])):
        others = [other for other in kept if other != attribute]
        if len(context.having(others)) == support:
            kept = others
    return context.attribute_names(kept)


def _entails(context: Relation, narrow: str, wide: str) -> bool:
    """As `weight ≥ 5` does `weight ≥ 2`."""
    origin = context.origins.get(narrow)
    if narrow == wide or not origin or origin.several or origin != context.origins.get(wide):
        return False
    [first], [second] = context.attribute_ids([narrow]), context.attribute_ids([wide])
    return context.columns[first] <= context.columns[second]
