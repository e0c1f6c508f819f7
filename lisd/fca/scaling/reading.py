"""What the cells of a column mean. A column has one notation, which must suit all its cells."""

import datetime
import logging
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice
from numbers import Real

from lisd.fca.errors import ContextError
from lisd.fca.scaling.notations import (
    MARKS,
    MISSING,
    NO_NUMBER,
    NOTATIONS,
    YEARLESS,
    Quantity,
    cleaned,
)
from lisd.fca.scaling.table import ValueTable

SAMPLE = 30  # distinct cells that a notation may fail on before it is tried no further

_MEND = "mend or empty the cell, or give the column the scale nominal"

Value = str | float | datetime.date


@dataclass(frozen=True)
class Variable:
    """Each object's values: none where the cell is missing, and mostly one."""

    heading: str
    values: list[list[Value]]
    unit: str = ""

    def as_text(self) -> "Variable":
        return Variable(self.heading, [list(map(shown, values)) for values in self.values])

    @cached_property
    def counts(self) -> Counter[Value]:
        return Counter(chain.from_iterable(self.values))

    @property
    def is_text(self) -> bool:
        return all(isinstance(value, str) for value in self.counts)

    @property
    def is_yes_no(self) -> bool:
        """With one word for each: `x`, `y` and `n` together are three categories."""
        marks = {shown(value).lower() for value in self.counts} - {"-", "."}
        return marks <= MARKS.keys() and len({MARKS[mark] for mark in marks}) == len(marks)


def shown(value: Value) -> str:
    return f"{value + 0:.15g}" if isinstance(value, float) else str(value)


class TableReading:
    """Where a column's notation is in doubt, as that of 1,234 is, the other columns decide."""

    def __init__(self, table: ValueTable) -> None:
        self._table = table
        self._cells = {
            heading: Variable(heading, [list(_values(cell)) for cell in cells])
            for heading, cells in table.cells.items()
        }
        self._readings: dict[str, dict[str, dict[str, Quantity]]] = {}

    def as_written(self, heading: str) -> Variable:
        return self._cells[heading]

    def has_amounts(self, heading: str) -> bool:
        """Whether some notation makes numbers or dates of most cells."""
        written = self._cells[heading]
        read = set(filter(YEARLESS.fullmatch, _texts(written))).union(*self._read(heading).values())
        unread = sum(written.counts[text] for text in _texts(written) if text not in read)
        blank = sum(n for value, n in written.counts.items() if str(value).lower() in NO_NUMBER)
        return 2 * unread < written.counts.total() - blank

    def variable(self, heading: str) -> Variable:
        """With numbers and dates read. Raises ContextError rather than guess at one."""
        written = self._cells[heading]
        texts = _texts(written)
        if mangled := next(filter(YEARLESS.fullmatch, texts), None):
            problem = f"looks like a value that a spreadsheet took for a date; {_MEND}"
            raise self._error(written, mangled, problem)
        if not self.has_amounts(heading):
            return _in_one_spelling(written.as_text())
        best = max(self._read(heading).values(), key=len, default={})
        if unread := [text for text in texts if text not in best]:
            like = shown(next(chain(best, filter(_is_typed, written.counts))))
            raise self._error(
                written, unread[0], f"is not written like {like!r} and most others; {_MEND}"
            )
        reading = self._settled(written) if texts else {}
        amounts: dict[Value, Value] = {text: quantity.amount for text, quantity in reading.items()}
        values = [
            [amounts.get(value, value) for value in row if value in amounts or _is_typed(value)]
            for row in written.values
        ]
        variable = Variable(heading, values, next((q.unit for q in reading.values()), ""))
        if len(set(map(type, variable.counts))) > 1:
            raise ContextError(f"column {heading!r} holds both numbers and dates")
        return variable

    def _read(self, heading: str) -> dict[str, dict[str, Quantity]]:
        """For each notation that suits some cells, what it makes of them."""
        if heading not in self._readings:
            texts = [t for t in _texts(self._cells[heading]) if any(map(str.isdigit, t))]
            excluded = {".": ",", ",": "."}.get(self._table.decimal)
            self._readings[heading] = {
                notation: _in_one_unit({text: read(text) for text in texts})
                for notation, read in NOTATIONS.items()
                if notation != excluded and any(map(read, islice(texts, SAMPLE)))
            }
        return self._readings[heading]

    def _suited(self, heading: str) -> list[str]:
        size = len(_texts(self._cells[heading]))
        return [name for name, reading in self._read(heading).items() if len(reading) == size]

    def _settled(self, written: Variable) -> dict[str, Quantity]:
        readings, suited = self._read(written.heading), self._suited(written.heading)
        first = readings[suited[0]]
        doubtful = [text for text in first if any(readings[n][text] != first[text] for n in suited)]
        if not doubtful:
            return first
        proven = {only[0] for only in map(self._suited, self._cells) if len(only) == 1}
        if len(chosen := proven.intersection(suited)) == 1:
            return readings[chosen.pop()]
        if "." in suited and self._table.usual_point and not any("," in text for text in first):
            return readings["."]
        amounts = dict.fromkeys(readings[notation][doubtful[0]].amount for notation in suited)
        meanings = " or ".join(map(shown, amounts))
        remedy = "say which decimal mark is meant" if "." in suited else "write dates as 2024-12-31"
        raise self._error(written, doubtful[0], f"could be {meanings}; {remedy}")

    def _error(self, written: Variable, text: str, problem: str) -> ContextError:
        place = self._table.place(next(i for i, row in enumerate(written.values) if text in row))
        return ContextError(f"{place}: {text[:40]!r} under {written.heading!r} {problem}")


def _is_typed(value: Value) -> bool:
    return not isinstance(value, str)


def _texts(written: Variable) -> list[str]:
    return [v for v in written.counts if isinstance(v, str) and v.lower() not in NO_NUMBER]


def _in_one_spelling(variable: Variable) -> Variable:
    """`Setosa` is a slip for `setosa`, but in codes such as `Aa` and `AaBb` the case counts."""
    commonest: dict[str, Value] = {}
    meant = {}
    for value, _ in variable.counts.most_common():
        folded = unicodedata.normalize("NFKC", shown(value)).casefold().rstrip(".")
        meant[value] = commonest.setdefault(folded, value) if len(set(folded)) > 2 else value
        if meant[value] != value:
            logging.getLogger(__name__).warning(
                "Under %r, %r is read as %r.", variable.heading, value, meant[value]
            )
    return Variable(variable.heading, [[meant[v] for v in values] for values in variable.values])


def _in_one_unit(read: dict[str, Quantity | None]) -> dict[str, Quantity]:
    [(unit, _)] = Counter(quantity.unit for quantity in read.values() if quantity).most_common(1)
    return {text: quantity for text, quantity in read.items() if quantity and quantity.unit == unit}


def _values(cell: object) -> Iterator[Value]:
    if isinstance(cell, str):
        if (text := cleaned(cell)).lower() not in MISSING:
            yield text
    elif hasattr(cell, "tolist"):  # numpy's numbers and arrays
        yield from _values(cell.tolist())
    elif isinstance(cell, bool):
        yield "yes" if cell else "no"
    elif isinstance(cell, Real | Decimal):
        if not math.isnan(cell):
            yield float(cell)
    elif isinstance(cell, datetime.date):
        yield cell.date() if isinstance(cell, datetime.datetime) else cell
    elif isinstance(cell, Iterable):
        yield from dict.fromkeys(chain.from_iterable(map(_values, cell)))
    elif cell is not None:
        yield str(cell)
