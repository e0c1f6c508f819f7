"""CSV: a header of attribute names, then each object's name and a mark per attribute."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from lisd.fca.context import Context
from lisd.fca.errors import ContextError
from lisd.fca.formats.names import distinct, require_plain_names
from lisd.fca.relation import Relation

CORNER = "object"
SEPARATORS = ",;\t|"
# Spreadsheets save TRUE and FALSE in the user's language.
YES = "x × ✓ ✔ 1 1.0 1,0 1.00 1,00 y yes ja oui t true wahr vrai verdadero vero waar verdadeiro"
NO = ". - 0 0.0 0,0 0.00 0,00 n no nein non f false falsch faux falso onwaar"
MARKS = dict.fromkeys(YES.split(), True) | dict.fromkeys(["", *NO.split()], False)

# A name that a spreadsheet would run gets an apostrophe, as does one that looks guarded already.
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_SEPARATOR_HINT = re.compile(r'\A"?sep=.*')


class Row(NamedTuple):
    line: int
    cells: list[str]


def parse(text: str) -> Context:
    text = _SEPARATOR_HINT.sub("", text)
    separator = max(SEPARATORS, key=lambda separator: _fit(text, separator))
    rows = list(_rows(text, separator))
    if not rows:
        raise ContextError("the file is empty")
    header, *body = _with_name_column(*_table(rows))

    attributes = distinct("attribute", ((header.line, _name(cell)) for cell in header.cells[1:]))
    crossed = [_crossed(row, attributes) for row in body]
    objects = distinct("object", ((row.line, _name(row.cells[0])) for row in body))
    return Context(dict(zip(objects, crossed, strict=True)), attributes)


def lines(context: Relation) -> Iterable[str]:
    require_plain_names(context)
    header = ",".join([CORNER, *map(_cell, context.attributes)])
    rows = zip(context.objects, context.rows, strict=True)
    return chain([header], (_line(name, row, len(context.attributes)) for name, row in rows))


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield Row(reader.line_num, stripped)
    except csv.Error as error:
        raise ContextError(f"line {reader.line_num}: {error}") from None


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many rows near the top this separator turns into marks, and into how many cells."""
    try:
        rows = [row.cells for row in islice(_rows(text, separator), 50) if len(row.cells) > 1]
    except ContextError:  # the wrong separator makes a wide row one overlong cell
        return -1, 0
    return sum(_all_marks(cells[1:]) for cells in rows), sum(map(len, rows))


def _table(rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header and the body, without empty margins or the titles above them."""
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    if margin and len(rows) > 1:
        rows = [Row(row.line, row.cells[margin:]) for row in rows]
    start = next((i for i, row in enumerate(rows) if any(row.cells[1:])), None)
    if start is None and rows[0].cells[0] != CORNER:
        raise ContextError(
            f"line {rows[0].line}: no attribute names; "
            "separate cells with commas, semicolons or tabs"
        )
    header, *body = rows[start:]
    while not header.cells[-1]:
        header.cells.pop()
    return header, body


def _with_name_column(header: Row, body: list[Row]) -> list[Row]:
    """The table with objects' names in its first column, and a heading above them."""
    header, *body = _names_first([header, *body])
    corner = header.cells[0]
    if corner.lower() in ("", CORNER):
        return [header, *body]
    if _all_marks(header.cells[1:]):
        raise ContextError(
            f"line {header.line}: expected a header of attribute names, found marks; "
            "if they are names, empty the first cell"
        )
    headed = Row(header.line, ["", *header.cells])
    if {len(row.cells) for row in body} == {len(headed.cells)} and any(r.cells[-1] for r in body):
        return [headed, *body]  # R leaves out the corner
    first = [row.cells[0] for row in body]
    if any(first) and _all_marks(first):
        if all(first) and len(set(first)) == len(first):
            raise ContextError(
                f"line {header.line}: column {corner!r} could be names or marks; "
                "empty its heading if it names the objects, else add a column that does"
            )
        return [headed, *(Row(row.line, [str(i), *row.cells]) for i, row in enumerate(body, 1))]
    return [header, *body]


def _names_first(rows: list[Row]) -> list[Row]:
    """If the first column holds marks and just one other holds none, that one names the objects."""
    header, *body = rows
    if not header.cells[0] or not body or not _all_marks(row.cells[0] for row in body):
        return rows
    columns = enumerate(zip(*(row.cells for row in body), strict=False))
    named = [i for i, column in columns if not any(cell.lower() in MARKS for cell in column)]
    if len(named) != 1 or header.cells[0] == CORNER or named[0] >= len(header.cells):
        return rows
    at = named[0]
    return [Row(line, [cells[at], *cells[:at], *cells[at + 1 :]]) for line, cells in rows]


def _crossed(row: Row, attributes: list[str]) -> list[str]:
    marks = row.cells[1:]
    if len(marks) < len(attributes) or any(marks[len(attributes) :]):
        raise ContextError(
            f"line {row.line}: the row has {len(marks)} marks for {len(attributes)} attributes"
        )
    filled = [(name, mark) for name, mark in zip(attributes, marks, strict=False) if mark]
    for name, mark in filled:
        if mark.lower() not in MARKS:
            raise ContextError(
                f"line {row.line}: {mark[:40]!r} under {name!r} is neither yes nor no; "
                "use X and blank, 1 and 0, or true and false"
            )
    return [name for name, mark in filled if MARKS[mark.lower()]]


def _all_marks(cells: Iterable[str]) -> bool:
    return all(cell.lower() in MARKS for cell in cells)


def _name(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _cell(name: str) -> str:
    """Quoted if it holds any separator, not just ours, since a spreadsheet may expect another."""
    guarded = f"'{name}" if _FORMULA.match(name) else name
    if set(name).isdisjoint(SEPARATORS + '"'):
        return guarded
    return '"' + guarded.replace('"', '""') + '"'


def _line(name: str, attributes: Iterable[int], width: int) -> str:
    marks = [""] * width
    for i in attributes:
        marks[i] = "X"
    return ",".join([_cell(name), *marks])
