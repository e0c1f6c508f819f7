# mypyc: compile
"""A query as a tree, and back to text."""

from dataclasses import dataclass
from typing import Final, Literal

TEXT_FIELDS: Final = ("title", "author", "name")
VALUE_FIELDS: Final = ("about", "tag", "in", "type", "lang", "date", "is", "path")
STATES: Final = ("tagged", "untagged", "automatic")


@dataclass(frozen=True, slots=True)
class Words:
    """Words in a row, anywhere in a document or in one of its TEXT_FIELDS."""

    field: str
    words: tuple[str, ...]
    match: Literal["stem", "exact", "prefix"]  # of the last word; those before it are exact
    text: str  # as typed


@dataclass(frozen=True, slots=True)
class Value:
    """One of the VALUE_FIELDS."""

    field: str
    value: str


@dataclass(frozen=True, slots=True)
class Group:
    """NOT has one operand. AND of none is every document."""

    operator: Literal["AND", "OR", "NOT"]
    operands: tuple["Node", ...]


Node = Words | Value | Group


def all_of(nodes: "list[Node]") -> Node:
    return nodes[0] if len(nodes) == 1 else Group("AND", tuple(nodes))


def conditions(node: Node) -> list[Node]:
    """What a query asks for all at once."""
    if isinstance(node, Group) and node.operator == "AND":
        return [condition for operand in node.operands for condition in conditions(operand)]
    return [node]


def sought(node: Node) -> list[Words | Value]:
    """The leaves that are not negated."""
    if not isinstance(node, Group):
        return [node]
    return [] if node.operator == "NOT" else [leaf for n in node.operands for leaf in sought(n)]


def to_text(node: Node) -> str:
    if isinstance(node, Words):
        return node.text
    if isinstance(node, Value):
        return f"{node.field}:{quoted(node.value)}"
    parts = [f"({to_text(n)})" if _is_loose(n, node) else to_text(n) for n in node.operands]
    if node.operator == "NOT":
        return f"-{parts[0]}"
    return (" " if node.operator == "AND" else " OR ").join(parts)


def _is_loose(node: Node, parent: Group) -> bool:
    return isinstance(node, Group) and (node.operator != "NOT" or parent.operator == "NOT")


def quoted(value: str) -> str:
    """A field's value, such that it reads back unchanged and is safe to print."""
    if value.isalnum() or (value and value.isprintable() and not set(value) & set(' "“„()\\')):
        return value
    return '"' + "".join(map(_escaped, value)) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return character if character.isprintable() else f"\\u{{{ord(character):x}}}"
