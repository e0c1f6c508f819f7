# mypyc: compile
"""What every kind of value must be able to do.

In a logical information system, a value entails formulas: `rating:4` entails `rating:>3`, and
`date:2024-03-05` entails `date:2024`. A logic says which, and offers formulas to navigate by.
"""

from collections.abc import Iterable
from typing import Final

from librt.strings import StringWriter
from mypy_extensions import i64
from pyroaring import BitMap

from lisd.query.language.syntax import Node, Value
from lisd.store.columns import Column, folded_text
from lisd.store.snapshot import Snapshot

_ZEROS: Final = "0" * 20  # with which numbers in a text are padded for sorting


class Scope:
    """What a logic may ask: the store, and the documents of another query."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def documents(self, node: Node) -> BitMap:
        raise NotImplementedError


class Step:
    """A condition that `count` of the hits meet. Its twins are met by the very same ones."""

    def __init__(self, condition: Node, count: int) -> None:
        self.condition = condition
        self.count = count
        self.twins: list[Node] = []


class Division:
    """The conditions that all hits meet, and the steps to some of them."""

    def __init__(self, shared: list[Node], steps: list[Step]) -> None:
        self.shared = shared
        self.steps = steps


class Logic:
    """One field's values of one kind. It holds nothing of a transaction, so it can be kept.

    A formula is what follows the colon in a query.
    """

    def __init__(self, field: str, kind: str) -> None:
        self.field = field  # as queries name it
        self.kind = kind

    def problem(self, formula: str) -> str:
        """Why it is no formula of this logic; empty if it is one."""
        return ""

    def documents(self, scope: Scope, formula: str) -> BitMap:
        raise NotImplementedError

    def entails(self, formula: str, other: str) -> bool:
        """Whether the first makes the other needless in a query."""
        return False

    def divide(self, scope: Scope, hits: BitMap, asked: str, most: int) -> Division:
        """Every count is exact. `asked` is the query's own formula for the field, if it has one."""
        return Division([], [])

    def wider(self, scope: Scope, formula: str) -> list[Node]:
        """Conditions that it entails, a small step up."""
        return []

    def ordered(self, scope: Scope, hits: BitMap, reverse: bool, most: int) -> list[int]:
        """The first hits by this field, leaving out those without a value.

        One with several values stands where the first of them would.
        """
        raise NotImplementedError

    def values(self, scope: Scope) -> Iterable[Column]:
        """Those in use that a mistyped formula may have meant."""
        return ()

    def condition(self, scope: Scope, value: str) -> Node:
        """The one that stands for a stored value."""
        return Value(self.field, value)


def first_of(groups: Iterable[Iterable[int]], most: int) -> list[int]:
    """The groups' documents in order, each once. Later groups are not made."""
    found: dict[int, None] = {}
    for group in groups:
        found.update(dict.fromkeys(group))
        if len(found) >= most:
            break
    return list(found)[:most]


def by_value(columns: Iterable[Column], hits: BitMap, reverse: bool, most: int) -> list[int]:
    """`Logic.ordered`, for values that are text."""
    groups = sorted(
        [(text_order(c.value), list(hits & c.documents)) for c in columns if hits.intersect(c[1])]
    )
    if reverse:
        return first_of([group[::-1] for _, group in groups[::-1]], most)
    return first_of([group for _, group in groups], most)


def text_order(text: str) -> str:
    """Sorts `Part 2` before `part 10`."""
    folded, key = folded_text(text), StringWriter()
    digits: i64 = 0  # that are left of the number being copied
    for position in range(i64(len(folded))):
        if not digits:
            while position + digits < len(folded) and _is_digit(ord(folded[position + digits])):
                digits += 1
            if digits:
                key.write(_ZEROS[digits:])
        key.append(ord(folded[position]))
        digits = max(digits - 1, 0)
    return key.getvalue()


def _is_digit(code: i64) -> bool:
    return ord("0") <= code <= ord("9")
