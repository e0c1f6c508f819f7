"""The derived context of a table, with a scale for each column that the user gave none."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from types import MappingProxyType

from lisd.fca.context import Context
from lisd.fca.errors import ContextError
from lisd.fca.relation import Origin
from lisd.fca.scaling.reading import TableReading, Variable
from lisd.fca.scaling.scales import Scale, conditions
from lisd.fca.scaling.table import ValueTable, counts_rows, names_objects, table_of

FEW_VALUES = 5  # as on a rating scale: each is kept, where more are cut into thirds
MANY_ROWS = 10  # from here on, texts that hardly ever repeat are no categories

Scales = Mapping[str, str | Scale]


def scale(table: object, scales: Scales = MappingProxyType({})) -> Context:
    """The context of a data frame, a dict of columns, records, or what `read_table` gives.

    >>> birds = {"name": ["wren", "duck", "swan"], "weight": [0.01, 1.2, 11], "swims": [0, 1, 1]}
    >>> scale(birds, {"weight": "ordinal:1,10"}).intent(["duck"])
    ('weight ≥ 1', 'swims')
    """
    return Scaling(table_of(table), scales).context()


class Scaling:
    """A table as it is read. `scales` has each column's, whether given or chosen."""

    def __init__(self, table: ValueTable, scales: Scales = MappingProxyType({})) -> None:
        self._table, self._reading = table, TableReading(table)
        self._variables: dict[str, Variable] = {}
        given = {
            self._heading(heading): Scale.parse(scale) if isinstance(scale, str) else scale
            for heading, scale in scales.items()
        }
        named = [heading for heading, scale in given.items() if scale.kind == "names"]
        if len(named) > 1:
            raise ContextError(f"only one of {named[0]!r} and {named[1]!r} can name the objects")
        if not named and (found := self._name_column(given)) is not None:
            given[found] = Scale("names")
        self.scales = {h: given.get(h) or self._default(h) for h in table.cells}

    def context(self) -> Context:
        objects = [str(number) for number in range(1, len(self._table) + 1)]
        rows: list[list[int]] = [[] for _ in objects]
        origins: dict[str, Origin] = {}
        for heading, scale in self.scales.items():
            if scale.kind == "names":
                objects = self._names(heading)
            elif scale.kind != "skip":
                variable = self._for_scale(heading, scale)
                origin = Origin(heading, any(len(values) > 1 for values in variable.values))
                for condition, having in conditions(variable, scale).items():
                    if (name := condition.name(variable)) in origins:
                        raise ContextError(f"two attributes would both be named {name!r}")
                    for obj in set(having):
                        rows[obj].append(len(origins))
                    origins[name] = origin
        return Context.of_rows(objects, origins, rows, origins)

    def _heading(self, typed: str) -> str:
        headings = list(self._table.cells)
        alike = [heading for heading in headings if heading.casefold() == str(typed).casefold()]
        if typed not in headings and len(alike) != 1:
            known = ", ".join(filter(None, headings[:30]))
            raise ContextError(f"the table has no column {typed!r}, but has {known}")
        return typed if typed in headings else alike[0]

    def _variable(self, heading: str) -> Variable:
        if heading not in self._variables:
            self._variables[heading] = self._reading.variable(heading)
        return self._variables[heading]

    def _for_scale(self, heading: str, scale: Scale) -> Variable:
        """Categories need not be understood, so cells that are in doubt can stay as written."""
        as_text = self._reading.as_written(heading).as_text()
        if scale.kind == "yes-no" or heading in self._table.levels:
            return as_text
        try:
            return self._variable(heading)
        except ContextError:
            if scale.kind == "nominal" or as_text.counts.keys() <= set(scale.marks):
                return as_text
            raise

    def _name_column(self, given: Iterable[str]) -> str | None:
        """The column whose heading says so, else the first with a different word in each row."""
        free = [heading for heading in self._table.cells if heading not in given]
        if "" in free:
            return ""
        rows, first = len(self._table), next(iter(self._table.cells), None)
        distinct = [h for h in free if _is_distinct(self._reading.as_written(h))]
        if headed := [heading for heading in distinct if names_objects(heading)]:
            return max(headed, key=self._is_words)
        for heading in distinct:
            if heading == first and rows >= MANY_ROWS and counts_rows(self._table.cells[heading]):
                return heading
            if (heading == first or rows >= MANY_ROWS) and self._is_words(heading):
                return heading
        return None

    def _is_words(self, heading: str) -> bool:
        written = self._reading.as_written(heading)
        return written.is_text and not written.is_yes_no and not self._reading.has_amounts(heading)

    def _names(self, heading: str) -> list[str]:
        """A name that is missing or comes twice is told apart by the number of its row."""
        names = ["" if cell is None else str(cell) for cell in self._table.cells[heading]]
        counts = Counter(names)
        told_apart = [
            name if name and counts[name] == 1 else f"{name} (row {row})".strip()
            for row, name in enumerate(names, 1)
        ]
        if len(set(told_apart)) < len(names):
            raise ContextError(f"the names under {heading!r} do not tell the objects apart")
        return told_apart

    def _default(self, heading: str) -> Scale:
        if heading in self._table.levels:
            return Scale("interordinal", self._table.levels[heading])
        if self._reading.as_written(heading).is_yes_no:
            return Scale("yes-no")
        variable = self._variable(heading)
        distinct, filled = len(variable.counts), variable.counts.total()
        labels = variable.is_text or names_objects(heading)
        if labels and filled >= MANY_ROWS and distinct > 0.9 * filled:
            logging.getLogger(__name__).warning(
                "Column %r is left out, since its values hardly ever repeat.", heading
            )
            return Scale("skip")
        if variable.is_text or distinct <= 2:
            return Scale("nominal")
        return Scale("interordinal" if distinct <= FEW_VALUES else "quantile")


def _is_distinct(variable: Variable) -> bool:
    return len(variable.counts) == len(variable.values) and all(
        len(values) == 1 for values in variable.values
    )
