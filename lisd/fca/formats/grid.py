"""The table in a CSV file, as spreadsheets save it: which separator, which header, which rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lisd.fca.errors import ContextError

SEPARATORS = "\t;|,"  # of two that fit equally the first wins, since commas also occur in numbers
CORNER = "object"

_SEPARATOR_HINT = re.compile(r'\A"?sep=.*')


class GridRow(NamedTuple):
    line: int
    cells: list[str]


class Grid(NamedTuple):
    """Without empty rows and margins, the titles above the header, or a header that recurs."""

    header: GridRow
    body: list[GridRow]
    separator: str


def parse_grid(text: str) -> Grid:
    text = _SEPARATOR_HINT.sub("", text)
    separator = max(SEPARATORS, key=lambda separator: _fit(text, separator))
    rows = list(_rows(text, separator))
    if not rows:
        raise ContextError("the file is empty")
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    if margin and len(rows) > 1:
        rows = [GridRow(row.line, row.cells[margin:]) for row in rows]
    header, *body = rows[_header_place(rows) :]
    body = [row for row in body if row.cells != header.cells or _filled(header) < 3]
    while not header.cells[-1]:
        header.cells.pop()
    return Grid(header, body, separator)


def lacks_corner(header: GridRow, body: list[GridRow]) -> bool:
    """R writes no heading above the names."""
    widths = {len(row.cells) for row in body}
    return widths == {len(header.cells) + 1} and any(row.cells[-1] for row in body)


def _rows(text: str, separator: str) -> Iterator[GridRow]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield GridRow(reader.line_num, stripped)
    except csv.Error as error:
        raise ContextError(f"line {reader.line_num}: {error}") from None


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many rows near the top this separator splits, and how many into equally many cells."""
    try:
        widths = [len(row.cells) for row in islice(_rows(text, separator), 50)]
    except ContextError:  # the wrong separator makes a wide row one overlong cell
        return -1, 0
    split = Counter(width for width in widths if width > 1)
    return max(split.values(), default=0), split.total()


def _header_place(rows: list[GridRow]) -> int:
    """The first row that reaches the table's last column, or fills most of the others."""
    ends = Counter(_end(row) for row in rows[:50])
    width = max((end for end, count in ends.items() if count > 1), default=max(ends))
    return next(place for place, row in enumerate(rows) if _could_head(row, width))


def _could_head(row: GridRow, width: int) -> bool:
    filled = _filled(row)
    all_but_corner = 1 < filled == len(row.cells) == width - 1
    return _end(row) >= width or all_but_corner or filled > max(2, width / 2)


def _end(row: GridRow) -> int:
    return max(i for i, cell in enumerate(row.cells, 1) if cell)


def _filled(row: GridRow) -> int:
    return sum(map(bool, row.cells))
