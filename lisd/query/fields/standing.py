# mypyc: compile
"""Standing rules: whatever matches a query has a tag.

They are evaluated when they are asked for, and never stored with a document. So they hold at once
for a new document, and `date:30d..` moves with the calendar. A rule's query may ask for tags that
other rules give, but never, however indirectly, for one that it gives itself.
"""

from collections.abc import Iterable, Iterator
from typing import Final

from pyroaring import BitMap

from lisd.model.tags import Entailment, clean_tag, distinct
from lisd.query.fields.logic import Scope
from lisd.query.language.parse import AnyField, parse
from lisd.query.language.syntax import Node, Value, leaves
from lisd.store.snapshot import Snapshot

QUERY_RULE: Final = "query rule"  # the kind of fact: query, tag
_ANY_TAG: Final = (Value("is", "tagged"), Value("is", "untagged"), Value("has", "tag"))


class StandingRule:
    def __init__(self, query: str, tag: str, entailment: Entailment) -> None:
        self.query = query
        self.tag = tag
        self.node: Node = parse(query, fields=AnyField())  # a field may have gone since
        self.tags = entailment.closure([tag])
        self.gives = {entailed.casefold() for entailed in self.tags}
        values = [leaf for leaf in leaves(self.node) if isinstance(leaf, Value)]
        self._asks = {clean_tag(v.value).casefold() for v in values if v.field == "tag"}
        self._asks_any = any(value in _ANY_TAG for value in values)

    def needs(self, other: "StandingRule") -> bool:
        return self._asks_any or not self._asks.isdisjoint(other.gives)


def rules_of(statements: Iterable[tuple[str, ...]], entailment: Entailment) -> list[StandingRule]:
    return [StandingRule(query, tag, entailment) for query, tag in statements]


def circular(rules: list[StandingRule]) -> Iterator[StandingRule]:
    """Those that depend on their own result."""
    needs = {rule: [other for other in rules if rule.needs(other)] for rule in rules}
    for rule in rules:
        reached = list(needs[rule])
        for needed in reached:
            reached += [other for other in needs[needed] if other not in reached]
        if rule in reached:
            yield rule


def standing_rules(snapshot: Snapshot) -> list[StandingRule]:
    """Those in force. An edited journal could have a circle of rules, which then rests."""

    def load() -> list[StandingRule]:
        rules = rules_of(snapshot.facts.of(QUERY_RULE), snapshot.facts.entailment())
        resting = list(circular(rules))
        return [rule for rule in rules if rule not in resting]

    return snapshot.cached("standing rules", load)


def concluded(snapshot: Snapshot) -> list[str]:
    """Every tag that a rule gives or entails."""
    rules = standing_rules(snapshot)
    return list(distinct([tag for rule in rules for tag in rule.tags])) if rules else []


def ruled(scope: Scope, tag: str) -> BitMap:
    """The documents to which rules give a tag."""
    giving = [rule for rule in standing_rules(scope.snapshot) if tag.casefold() in rule.gives]
    return BitMap().union(*[scope.documents(rule.node) for rule in giving])


def rule_tags(scope: Scope, document: int) -> tuple[str, ...]:
    """The tags that rules give to a document."""
    rules = standing_rules(scope.snapshot)
    return distinct([r.tag for r in rules if document in scope.documents(r.node)]) if rules else ()
