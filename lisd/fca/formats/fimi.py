"""FIMI .dat: a line of attribute numbers per object. An object's name is its place, from 1.

An empty line is an object with no attributes, except at the end of the file, where editors
leave them. So such an object is written as a single space.
"""

import logging
import re
from collections.abc import Iterable

from lisd.fca.context import Context
from lisd.fca.errors import ContextError
from lisd.fca.relation import Relation

_SEPARATORS = str.maketrans(',;"', "   ")
_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
_COMMENT = ("#", "%", "@")


def parse(text: str) -> Context:
    rows: list[list[str]] = []
    empty = []
    text = text.rstrip("\n")
    for number, line in enumerate(text.split("\n") if text else [], 1):
        if not line.startswith(_COMMENT):
            rows.append([_number(word, number) for word in line.translate(_SEPARATORS).split()])
            if not rows[-1]:
                empty.append(number)
    if empty:
        logging.getLogger(__name__).warning(
            "Each empty line counts as an object with no attributes: %d in all, first line %d.",
            len(empty),
            empty[0],
        )
    attributes = sorted(set().union(*rows), key=int)
    return Context({str(place): row for place, row in enumerate(rows, 1)}, attributes)


def lines(context: Relation) -> Iterable[str]:
    """Attributes that are all numbers keep them. Others are numbered by place, from 1."""
    numbers = context.attributes
    if not all(map(_NUMBER.fullmatch, numbers)):
        numbers = tuple(str(place + 1) for place in range(len(numbers)))
    return (" ".join(numbers[i] for i in row) or " " for row in context.rows)


def _number(word: str, line: int) -> str:
    number = word.lstrip("0") or "0"
    if not _NUMBER.fullmatch(number):
        raise ContextError(f"line {line}: {word[:40]!r} is not an attribute number")
    return number
