"""CSV with values in its cells: a header, then a row for each object."""

import logging
import re

from lisd.fca.errors import ContextError
from lisd.fca.formats.grid import GridRow, lacks_corner, parse_grid
from lisd.fca.formats.names import distinct
from lisd.fca.scaling.notations import cleaned, is_quantity
from lisd.fca.scaling.table import ValueTable, counts_rows

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
_YEAR = re.compile(r"(1[5-9]|2[01])\d\d")


def parse(text: str, decimal: str = "") -> ValueTable:
    header, body, separator = parse_grid(text)
    # Between commas, a decimal comma would also make each row one cell longer.
    numbered = counts_rows([row.cells[0] for row in body])
    if lacks_corner(header, body) and (separator != "," or numbered):
        header = GridRow(header.line, ["", *header.cells])
    headings = list(map(cleaned, header.cells))
    body = _without_footer(header, body)
    if not body:
        raise ContextError(f"line {header.line}: there are no rows below the header")
    for line, cells in body:
        if len(cells) < len(headings) or any(cells[len(headings) :]):
            raise ContextError(
                f"line {line}: the row has {len(cells)} cells, "
                f"but the header on line {header.line} has {len(headings)}"
            )
    columns = [
        (heading, [row.cells[i] for row in body])
        for i, heading in enumerate(headings)
        if heading or any(row.cells[i] for row in body)
    ]
    _check_header(header.line, columns)
    lines = [row.line for row in body]
    return ValueTable(dict(columns), lines, decimal, usual_point=separator == ",")


def _without_footer(header: GridRow, body: list[GridRow]) -> list[GridRow]:
    """Totals, and notes that an empty row parts from the table, describe no object."""
    end = len(body)
    while end > 1 and _is_summary(body[end - 1], body[: end - 1]):
        end -= 1
    notes = end
    while notes > 1 and not any(body[notes - 1].cells[1:]) and len(header.cells) > 1:
        notes -= 1
        if body[notes].line > body[notes - 1].line + 1 or len(body[notes].cells) == 1:
            end = notes
    if end == len(body):
        return body
    for row in body[end:]:
        logging.getLogger(__name__).warning("Line %d is left out, as a total or a note.", row.line)
    return _without_footer(header, body[:end])


def _is_summary(row: GridRow, above: list[GridRow]) -> bool:
    at, label = next((i, cell) for i, cell in enumerate(row.cells) if cell)
    return bool(_SUMMARY.fullmatch(label)) and all(r.cells[at : at + 1] != [label] for r in above)


def _check_header(line: int, columns: list[tuple[str, list[str]]]) -> None:
    for heading, cells in columns:
        year_of_column = _YEAR.fullmatch(heading) and not _YEAR.fullmatch(cells[0])
        if heading and (heading in cells or is_quantity(heading)) and not year_of_column:
            raise ContextError(
                f"line {line}: expected a header, but {heading!r} looks like a value; "
                "put a row of headings first, with a word in each"
            )
    for place, (heading, _) in enumerate(columns[1:], 2):
        if not heading:
            raise ContextError(f"line {line}: column {place} has values but no heading")
    distinct("attribute", ((line, heading) for heading, _ in columns if heading))
