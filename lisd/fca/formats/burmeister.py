"""Burmeister's .cxt: `B`, a title, two counts, the names, and a row of `X` and `.` per object."""

import re
from collections.abc import Iterable
from itertools import chain, compress

from lisd.fca.context import Context
from lisd.fca.errors import ContextError
from lisd.fca.formats.names import distinct, require_plain_names
from lisd.fca.relation import Relation

Line = tuple[int, str]

_COUNT = re.compile(r"[0-9]{1,12}")
_AS_TRUTH = bytes.maketrans(b"Xx1.0", bytes([1, 1, 1, 0, 0]))
_NO_MARK = re.compile(r"[^Xx1.0]")


def parse(text: str) -> Context:
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    filled = [(number, line) for number, line in numbered if line]
    if not filled or filled[0][1].upper() != "B":
        raise ContextError(f"line {filled[0][0] if filled else 1}: a .cxt file starts with 'B'")
    height, width, body = _counts(filled[1:])

    named, rows = body[: height + width], body[height + width :]
    expected = _body_size(height, width)
    if len(body) != expected:
        line = body[expected][0] if len(body) > expected else filled[-1][0]
        raise ContextError(
            f"line {line}: {height} objects and {width} attributes need {expected} lines "
            f"of names and rows, but there are {len(body)}"
        )
    objects = distinct("object", named[:height])
    attributes = distinct("attribute", named[height:])
    positions = list(range(width))
    crossed = [compress(positions, _crosses(row, width)) for row in rows]
    return Context.of_rows(objects, attributes, crossed or [()] * height)


def lines(context: Relation) -> Iterable[str]:
    require_plain_names(context)
    width = len(context.attributes)
    head = ["B", "", str(len(context.objects)), str(width), ""]
    rows = (_row(row, width) for row in context.rows)
    return chain(head, context.objects, context.attributes, rows)


def _counts(filled: list[Line]) -> tuple[int, int, list[Line]]:
    """The two counts and what follows. A title may be a number, so take the reading that fits."""
    readings = [
        (int(filled[at][1]), int(filled[at + 1][1]), filled[at + 2 :])
        for at in (0, 1)
        if len(filled) > at + 1 and all(_COUNT.fullmatch(line) for _, line in filled[at : at + 2])
    ]
    if not readings:
        raise ContextError("lines 3 and 4 must give the numbers of objects and attributes")
    return min(readings, key=lambda reading: abs(_body_size(*reading[:2]) - len(reading[2])))


def _body_size(height: int, width: int) -> int:
    return height + width + (height if width else 0)


def _crosses(row: Line, width: int) -> bytes:
    number, marks = row[0], "".join(row[1].split())
    if other := _NO_MARK.search(marks):
        raise ContextError(f"line {number}: a row holds only 'X' and '.', not {other[0]!r}")
    if len(marks) != width:
        raise ContextError(f"line {number}: the row has {len(marks)} marks for {width} attributes")
    return marks.encode().translate(_AS_TRUTH)


def _row(attributes: Iterable[int], width: int) -> str:
    marks = bytearray(b".") * width
    for i in attributes:
        marks[i] = ord("X")
    return marks.decode()
