"""Stating, withdrawing and renaming standing rules. `lisd.query.fields.standing` applies them."""

import os
import re
import shlex
from collections.abc import Callable

from lisd.ingest.writer import write
from lisd.model.errors import LisdError, UsageError
from lisd.model.tags import clean_tag, require_tag
from lisd.model.values import NAME_CHARACTER
from lisd.operations import rules
from lisd.operations.rules import Statement
from lisd.operations.selecting import require_query
from lisd.query.fields.catalogue import BUILT_IN
from lisd.query.fields.standing import QUERY_RULE
from lisd.query.fields.taxonomy import at_home
from lisd.query.language.parse import AnyField, parse
from lisd.query.language.syntax import Group, Node, Value, Words, to_text
from lisd.query.locate import canonical
from lisd.query.search.evaluate import Evaluator
from lisd.store.store import Store


def state_rule(store: Store, query: str, tag: str) -> int:
    """Returns the number of documents that match the query now."""
    tag = require_tag(tag)
    with store.read() as snapshot:
        evaluator = Evaluator(snapshot)
        node = evaluator.parse(require_query(query))
        rule, count = (QUERY_RULE, _lasting(node), tag), len(evaluator.documents(node))
    write(store, lambda writer: rules.state(writer, rule))
    return count


def withdraw_rule(store: Store, query: str, tag: str) -> None:
    """The query may be as it was typed or as it is listed, even if its fields have gone."""
    tag = require_tag(tag)
    with store.read() as snapshot:
        spellings = [query, _lasting(parse(query, fields=AnyField()))]
        meant = [(QUERY_RULE, spelling, tag) for spelling in spellings]
        if not rules.stated(snapshot.facts, *meant):
            meant = [(QUERY_RULE, _lasting(Evaluator(snapshot).parse(query)), tag)]
    if not write(store, lambda writer: rules.withdraw(writer, *meant)):
        raise LisdError(
            f"there is no rule that {query} implies {tag}. `lisd tag list` shows the rules."
        )


class _FieldsToCome(AnyField):
    def problem(self, name: str, formula: str) -> str:
        return BUILT_IN[name].problem(formula) if name in BUILT_IN else ""


def listed_rule(query: str, tag: str) -> Statement:
    """From its query as lisd lists it. The library need not have the query's fields yet."""
    node = parse(require_query(query), fields=_FieldsToCome())
    return QUERY_RULE, _lasting(node), require_tag(tag)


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
