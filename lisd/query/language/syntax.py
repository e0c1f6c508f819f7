# mypyc: compile
"""A query as a tree, and back to text."""

from typing import Final, Literal, final

TEXT_FIELDS: Final = ("title", "author", "name")
VALUE_FIELDS: Final = ("about", "subject", "tag", "in", "type", "lang", "date", "is", "has", "path")
BUILT_IN_FIELDS: Final = TEXT_FIELDS + VALUE_FIELDS
OWN: Final = "field."  # `field.type:book` asks for a document's own key, whatever else has its name
STATES: Final = ("tagged", "untagged", "automatic", "duplicate")
_ENDS_A_VALUE: Final = frozenset(' "“„()\\')

Match = Literal["stem", "exact", "prefix", "suffix", "infix"]


class _Compared:
    """Nodes never change, and are equal if their parts are.

    A query looks up hundreds of them, and a dataclass would make and hash each in plain Python.
    """

    def __init__(self, parts: tuple[object, ...]) -> None:
        self._parts = parts
        self._hash = hash(parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Compared) and self._parts == other._parts

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._parts}"


@final
class Words(_Compared):
    """Words in a row, anywhere in a document or in one of its TEXT_FIELDS."""

    __match_args__: Final = ("field", "words", "match")

    def __init__(
        self, field: str, words: tuple[str, ...], match: Match, text: str, repeats: int = 1
    ) -> None:
        super().__init__((field, words, match, text, repeats))
        self.field: Final = field
        self.words: Final = words
        self.match: Final = match  # of the last word; the others are exact
        self.text: Final = text  # as typed
        self.repeats: Final = repeats  # how often free text has the word


@final
class Value(_Compared):
    """A formula about one of the VALUE_FIELDS, or about a field that documents bring."""

    __match_args__: Final = ("field", "value")

    def __init__(self, field: str, value: str) -> None:
        super().__init__((field, value))
        self.field: Final = field
        self.value: Final = value


@final
class Group(_Compared):
    """NOT has one operand. AND of none is every document."""

    __match_args__: Final = ("operator", "operands")

    def __init__(self, operator: Literal["AND", "OR", "NOT"], operands: tuple["Node", ...]) -> None:
        super().__init__((operator, operands))
        self.operator: Final = operator
        self.operands: Final = operands


Node = Words | Value | Group


def all_of(nodes: "list[Node]") -> Node:
    return nodes[0] if len(nodes) == 1 else Group("AND", tuple(nodes))


def any_of(nodes: "list[Node]") -> Node:
    """Of one or more."""
    return nodes[0] if len(nodes) == 1 else Group("OR", tuple(nodes))


def negation(node: Node) -> Node:
    if isinstance(node, Group) and node.operator == "NOT":
        return node.operands[0]
    return Group("NOT", (node,))


def conditions(node: Node) -> list[Node]:
    """What a query asks for all at once."""
    if isinstance(node, Group) and node.operator == "AND":
        return [condition for operand in node.operands for condition in conditions(operand)]
    return [node]


def leaves(node: Node) -> list[Words | Value]:
    if not isinstance(node, Group):
        return [node]
    return [leaf for operand in node.operands for leaf in leaves(operand)]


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
    if value.isalnum() or (value and value.isprintable() and _ENDS_A_VALUE.isdisjoint(value)):
        return value
    return escaped(value)


def escaped(text: str) -> str:
    """In quotes, whether or not it needs them."""
    is_plain = text.isprintable() and '"' not in text and "\\" not in text
    return '"' + (text if is_plain else "".join(map(_escaped, text))) + '"'


def range_ends(formula: str) -> tuple[str, str, bool]:
    """The two ends of `3`, `3..5`, `3..`, `>=3` or `<5`, and whether they are left out."""
    bound = formula.lstrip("<>=")
    sign = formula[: len(formula) - len(bound)]
    if sign in (">", ">="):
        return bound.strip(), "", sign == ">"
    if sign in ("<", "<="):
        return "", bound.strip(), sign == "<"
    first, dots, last = formula.removeprefix("=").partition("..")
    return first.strip(), (last if dots else first).strip(), False


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return character if character.isprintable() else f"\\u{{{ord(character):x}}}"
