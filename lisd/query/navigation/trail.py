"""A query as a row of conditions, each of which can be changed on its own."""

import os
from dataclasses import dataclass

from lisd.query.language.syntax import Group, Node, Value, all_of, conditions, negation, to_text

_HIERARCHIES = ("subject", "tag", "in")


@dataclass(frozen=True, slots=True)
class Crumb:
    """One condition. The last three fields are whole queries."""

    text: str
    field: str  # that it asks about; empty for words and for groups
    negated: bool
    without: str  # it is left out
    opposite: str  # it is negated, or no longer is
    above: str  # it is one level up in its hierarchy, or else left out


def trail(node: Node) -> list[Crumb]:
    parts = conditions(node)

    def changed(index: int, *replacement: Node) -> str:
        return to_text(all_of([*parts[:index], *replacement, *parts[index + 1 :]]))

    return [
        Crumb(
            to_text(part),
            part.field if isinstance(part, Value) else "",
            isinstance(part, Group) and part.operator == "NOT",
            changed(index),
            changed(index, negation(part)),
            changed(index, *_parent(part)),
        )
        for index, part in enumerate(parts)
    ]


def _parent(part: Node) -> list[Node]:
    if not (isinstance(part, Value) and part.field in _HIERARCHIES):
        return []
    parent = os.path.dirname(part.value.rstrip("/"))
    return [Value(part.field, parent)] if parent.strip("/") else []
