"""Stating, withdrawing and renaming standing rules. `lisd.query.fields.standing` applies them."""

import os
import re
import shlex
from collections.abc import Callable, Iterable

from lisd.ingest.writer import Writer, write
from lisd.model.errors import LisdError, UsageError
from lisd.model.tags import Entailment, clean_tag, require_tag
from lisd.model.values import NAME_CHARACTER
from lisd.query.fields.standing import QUERY_RULE, circular, rules_of
from lisd.query.fields.taxonomy import at_home
from lisd.query.language.parse import AnyField, parse
from lisd.query.language.syntax import Group, Node, Value, Words, to_text
from lisd.query.locate import canonical
from lisd.query.search.evaluate import Evaluator
from lisd.store.events import RULE, Fact
from lisd.store.store import Store

Statement = tuple[str, ...]


def state_rule(store: Store, query: str, tag: str) -> int:
    """Returns the number of documents that match the query now."""
    tag = require_tag(tag)
    if not query.strip():  # most likely a variable that was not set
        raise UsageError("the query is empty. To select every document, give `()`.")
    with store.read() as snapshot:
        evaluator = Evaluator(snapshot)
        node = evaluator.parse(query)
        rule, count = (QUERY_RULE, _lasting(node), tag), len(evaluator.documents(node))

    def work(writer: Writer) -> None:
        facts = list(writer.transaction.facts)
        refuse_circles([rule, *facts])
        if not _stated(facts, {rule[1]}, tag):
            writer.record(Fact(rule))

    write(store, work)
    return count


def withdraw_rule(store: Store, query: str, tag: str) -> None:
    """The query may be as it was typed or as it is listed, even if its fields have gone."""
    tag = require_tag(tag)
    with store.read() as snapshot:
        spellings = {query, _lasting(parse(query, fields=AnyField()))}
        if not _stated(snapshot.facts, spellings, tag):
            spellings.add(_lasting(Evaluator(snapshot).parse(query)))

    def work(writer: Writer) -> None:
        stated = _stated(writer.transaction.facts, spellings, tag)
        if not stated:
            raise LisdError(
                f"there is no rule that {query} implies {tag}. `lisd tag list` shows the rules."
            )
        for rule in stated:
            writer.record(Fact(rule, False))

    write(store, work)


def refuse_circles(facts: Iterable[Statement]) -> None:
    """Given all facts as they would be, since a rule between two tags can close a circle too."""
    facts = list(facts)
    entailment = Entailment(fact[1:] for fact in facts if fact[0] == RULE)
    rules = rules_of((fact[1:] for fact in facts if fact[0] == QUERY_RULE), entailment)
    for rule in circular(rules):
        raise LisdError(
            f"that would be a cycle: the rule that {rule.query} implies {rule.tag} would depend "
            f"on its own result, since it gives {', '.join(rule.tags)}"
        )


def refuse_query_as_tag(store: Store, premise: str, conclusion: str) -> None:
    """A premise such as `about:orbit` was meant as a query, unless a tag has that name."""
    with store.read() as snapshot:
        evaluator = Evaluator(snapshot)
        names = re.findall(rf"(?:^|[\s(])-?({NAME_CHARACTER}+):\S", premise.lower())
        is_query = any(evaluator.fields.knows(name) for name in names)
        if is_query and not evaluator.documents(Value("tag", premise)):
            command = shlex.join(["lisd", "tag", "imply", "--query", premise, conclusion])
            raise UsageError(f"{premise} is a query, and no tag. For a rule from it: {command}")


def renamed_rule(rule: Statement, rename: Callable[[str], str]) -> Statement:
    """With its own tag renamed, and those in its query."""

    def renamed(leaf: Words | Value) -> Node:
        if isinstance(leaf, Words) or leaf.field != "tag":
            return leaf
        return Value("tag", rename(clean_tag(leaf.value)))

    kind, query, tag = rule
    return kind, _text(_mapped(parse(query, fields=AnyField()), renamed)), rename(tag)


def _stated(facts: Iterable[Statement], queries: set[str], tag: str) -> list[Statement]:
    rules = [fact for fact in facts if fact[0] == QUERY_RULE]
    return [rule for rule in rules if rule[1] in queries and rule[2].casefold() == tag.casefold()]


def _lasting(node: Node) -> str:
    """A text that means the same in any working folder, and whatever fields may come."""

    def pinned(leaf: Words | Value) -> Node:
        if isinstance(leaf, Value):
            is_path = leaf.field == "path" and "\0" not in leaf.value
            return Value("path", os.fsdecode(canonical(at_home(leaf.value)))) if is_path else leaf
        if parse(leaf.text, fields=AnyField()) == leaf:
            return leaf
        text = leaf.text.replace(":", "-")  # main.py:12 is no field
        return Words(leaf.field, leaf.words, leaf.match, text)

    return _text(_mapped(node, pinned))


def _mapped(node: Node, change: Callable[[Words | Value], Node]) -> Node:
    if isinstance(node, Group):
        return Group(node.operator, tuple(_mapped(operand, change) for operand in node.operands))
    return change(node)


def _text(node: Node) -> str:
    return to_text(node) or "()"
