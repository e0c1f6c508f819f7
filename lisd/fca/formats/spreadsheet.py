"""CSV: a header of attribute names, then each object's name and a mark per attribute."""

import re
from collections.abc import Iterable
from itertools import chain

from lisd.fca.context import Context
from lisd.fca.errors import ContextError, ManyValuedError
from lisd.fca.formats.grid import CORNER, SEPARATORS, GridRow, lacks_corner, parse_grid
from lisd.fca.formats.names import distinct, require_plain_names
from lisd.fca.relation import Relation
from lisd.fca.scaling.notations import MARKS, is_quantity
from lisd.fca.scaling.table import counts_rows, names_objects

# A name that a spreadsheet would run gets an apostrophe, as does one that looks guarded already.
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


def parse(text: str) -> Context:
    header, body, _ = parse_grid(text)
    if not any(header.cells[1:]) and header.cells[0] != CORNER:
        raise ContextError(
            f"line {header.line}: no attribute names; "
            "separate cells with commas, semicolons or tabs"
        )
    header, *body = _with_name_column(header, body)

    attributes = distinct("attribute", ((header.line, _name(cell)) for cell in header.cells[1:]))
    crossed = [_crossed(row, attributes) for row in body]
    objects = distinct("object", ((row.line, _name(row.cells[0])) for row in body))
    return Context(dict(zip(objects, crossed, strict=True)), attributes)


def lines(context: Relation) -> Iterable[str]:
    require_plain_names(context)
    header = ",".join([CORNER, *map(_cell, context.attributes)])
    rows = zip(context.objects, context.rows, strict=True)
    return chain([header], (_line(name, row, len(context.attributes)) for name, row in rows))


def _with_name_column(header: GridRow, body: list[GridRow]) -> list[GridRow]:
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
    headed = GridRow(header.line, ["", *header.cells])
    if lacks_corner(header, body):
        return [headed, *body]
    first = [row.cells[0] for row in body]
    if any(first) and _all_marks(first):
        if all(first) and len(set(first)) == len(first):
            raise ContextError(
                f"line {header.line}: column {corner!r} could be names or marks; "
                "empty its heading if it names the objects, else add a column that does"
            )
        return [headed, *(GridRow(row.line, [str(i), *row.cells]) for i, row in enumerate(body, 1))]
    measured = 2 * sum(map(is_quantity, first[:50])) > len(first[:50])
    if measured and not (names_objects(corner) or counts_rows(first)):
        raise ManyValuedError(
            f"line {header.line}: column {corner!r} holds numbers or dates; "
            "empty its heading if they name the objects"
        )
    return [header, *body]


def _names_first(rows: list[GridRow]) -> list[GridRow]:
    """If the first column holds marks and just one other holds none, that one names the objects."""
    header, *body = rows
    if not header.cells[0] or not body or not _all_marks(row.cells[0] for row in body):
        return rows
    columns = enumerate(zip(*(row.cells for row in body), strict=False))
    named = [i for i, column in columns if not any(cell.lower() in MARKS for cell in column)]
    if len(named) != 1 or header.cells[0] == CORNER or named[0] >= len(header.cells):
        return rows
    at = named[0]
    return [GridRow(line, [cells[at], *cells[:at], *cells[at + 1 :]]) for line, cells in rows]


def _crossed(row: GridRow, attributes: list[str]) -> list[str]:
    marks = row.cells[1:]
    if len(marks) < len(attributes) or any(marks[len(attributes) :]):
        raise ContextError(
            f"line {row.line}: the row has {len(marks)} marks for {len(attributes)} attributes"
        )
    filled = [(name, mark) for name, mark in zip(attributes, marks, strict=False) if mark]
    for name, mark in filled:
        if mark.lower() not in MARKS:
            raise ManyValuedError(
                f"line {row.line}: {mark[:40]!r} under {name!r} is neither yes nor no, "
                "such as X and blank, 1 and 0, or true and false"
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
