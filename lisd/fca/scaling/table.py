"""A many-valued context, and the values in Python that stand for one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lisd.fca.errors import ContextError

_NAME_HEADINGS = ("", "object", "name", "id", "no", "nr", "number", "#", "index", "row", "key")


@dataclass(frozen=True)
class ValueTable:
    """Cells by heading. A cell is text still to be read, a value, None, or a list of these."""

    cells: Mapping[str, Sequence[object]]
    lines: Sequence[int] = ()  # where each row stands in its file
    decimal: str = ""  # the decimal mark, if it is known
    usual_point: bool = True  # whether 1.234, with nothing else to go by, is a decimal number
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # ordered categories

    def __len__(self) -> int:
        return max(map(len, self.cells.values()), default=0)

    def place(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.lines else f"row {row + 1}"


def names_objects(heading: str) -> bool:
    """Whether a heading says that its column tells objects apart, as `id` and `Sample ID` do."""
    words = heading.lower().replace("_", " ").rstrip(".").split() or [""]
    return " ".join(words) in _NAME_HEADINGS or words[-1] in ("id", "name")


def counts_rows(cells: Sequence[object]) -> bool:
    """Whether these are row numbers."""
    return any(
        all(str(cell) == str(number) for number, cell in enumerate(cells, first))
        for first in (0, 1)
    )


def table_of(data: object) -> ValueTable:
    """From a data frame, a dict of columns, a dict of objects' records, or a list of records."""
    if isinstance(data, ValueTable):
        return data
    if hasattr(data, "columns") and hasattr(data, "shape"):
        return _of_frame(data)
    if isinstance(data, Mapping) and _all_records(data.values()):
        return _of_columns([("", list(data)), *_columns(list(data.values()))])
    if isinstance(data, Mapping) and not any(isinstance(cells, str) for cells in data.values()):
        return _of_columns([(heading, list(cells)) for heading, cells in data.items()])
    if isinstance(data, list | tuple) and _all_records(data):
        return _of_columns(_columns(data))
    raise TypeError(
        "expected a data frame, a dict of columns, records as dicts, or what read_table gives, "
        f"not {type(data).__name__}"
    )


def _all_records(items: Iterable[object]) -> bool:
    return all(isinstance(item, Mapping) for item in items)


def _columns(records: Sequence[Mapping[object, object]]) -> list[tuple[object, list[object]]]:
    headings = dict.fromkeys(heading for record in records for heading in record)
    return [(heading, [record.get(heading) for record in records]) for heading in headings]


def _of_columns(columns: Sequence[tuple[object, list[object]]]) -> ValueTable:
    table = ValueTable({str(heading): cells for heading, cells in columns})
    if len(table.cells) < len(columns):
        raise ContextError("two columns have the same heading")
    for heading, cells in table.cells.items():
        if len(cells) < len(table):
            raise ContextError(f"column {heading!r} has {len(cells)} cells for {len(table)} rows")
    return table


def _of_frame(frame: Any) -> ValueTable:
    """Of pandas or polars. Neither is imported: a frame brings its own methods."""
    if hasattr(frame, "iter_columns"):
        series = [(column.name, column) for column in frame.iter_columns()]
        columns = [(heading, column.to_list()) for heading, column in series]
        ordered = [(heading, s) for heading, s in series if type(s.dtype).__name__ == "Enum"]
    else:
        series = list(frame.items())
        columns = [(h, s.astype(object).where(s.notna(), None).to_list()) for h, s in series]
        ordered = [(heading, s) for heading, s in series if getattr(s.dtype, "ordered", False)]
        if frame.index.name is not None or frame.index.dtype.kind not in "iu":  # not row numbers
            columns.insert(0, ("", frame.index.to_list()))
    levels = {str(heading): tuple(map(str, s.dtype.categories)) for heading, s in ordered}
    return ValueTable(_of_columns(columns).cells, levels=levels)
