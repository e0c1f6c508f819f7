"""Stating and withdrawing the facts about tags: rules, standing rules and manual tags."""

from collections.abc import Iterable

from lisd.ingest.writer import Writer
from lisd.model.errors import LisdError
from lisd.model.tags import Entailment
from lisd.query.fields.standing import QUERY_RULE, circular, rules_of
from lisd.store.events import MANUAL, RULE, Fact

Statement = tuple[str, ...]

ABOUT_TAGS = (RULE, MANUAL, QUERY_RULE)  # kinds of facts


def state(writer: Writer, *statements: Statement) -> None:
    """All of them, or none if they would close a cycle. One that holds already stays as it is."""
    facts = [*statements, *writer.transaction.facts]
    entails = _entailment(facts).entails
    for _, premise, conclusion in (each for each in statements if each[0] == RULE):
        if entails(conclusion, premise):
            raise LisdError(f"that would be a cycle: {conclusion} already implies {premise}")
    if any(kind != MANUAL for kind, *_ in statements):
        refuse_circles(facts)
    for statement in statements:
        if not stated(writer.transaction.facts, statement):
            writer.record(Fact(statement))


def withdraw(writer: Writer, *statements: Statement) -> bool:
    """Returns whether any of them held."""
    held = stated(writer.transaction.facts, *statements)
    for statement in held:
        writer.record(Fact(statement, False))
    return bool(held)


def stated(facts: Iterable[Statement], *statements: Statement) -> list[Statement]:
    """The facts that say the same as one of these statements."""
    meanings = set(map(_meaning, statements))
    return [fact for fact in facts if fact[0] in ABOUT_TAGS and _meaning(fact) in meanings]


def refuse_circles(facts: list[Statement]) -> None:
    """Given all facts as they would be, since a rule between two tags can close a circle too."""
    rules = rules_of((fact[1:] for fact in facts if fact[0] == QUERY_RULE), _entailment(facts))
    for rule in circular(rules):
        raise LisdError(
            f"that would be a cycle: the rule that {rule.query} implies {rule.tag} would depend "
            f"on its own result, since it gives {', '.join(rule.tags)}"
        )


def _entailment(facts: Iterable[Statement]) -> Entailment:
    return Entailment(fact[1:] for fact in facts if fact[0] == RULE)


def _meaning(statement: Statement) -> Statement:
    """Letter case never matters in a tag, but does in a query."""
    exact = 2 if statement[0] == QUERY_RULE else 1
    return *statement[:exact], *map(str.casefold, statement[exact:])
