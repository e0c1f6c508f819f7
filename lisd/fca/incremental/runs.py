# mypyc: compile
"""Descriptions packed for another process, and a context that unpacks only those it needs."""

from collections.abc import Iterable
from typing import Final

from librt.strings import BytesWriter, read_i32_le, write_i32_le
from librt.vecs import append, vec
from mypy_extensions import i32, i64

from lisd.fca.bits import zeros
from lisd.fca.incremental.incidence import NO_ATTRIBUTE, Incidence

_END: Final = -1  # of a description


def pack_run(descriptions: Iterable[Iterable[int]]) -> bytes:
    packed = BytesWriter()
    for description in descriptions:
        for attribute in sorted(description):
            write_i32_le(packed, attribute)
        write_i32_le(packed, _END)
    return packed.getvalue()


class Runs:
    """Rows and columns, each as a stretch of one flat array. Attributes must be small numbers."""

    def __init__(self, runs: list[bytes]) -> None:
        rows = vec[i32](capacity=sum([len(run) for run in runs]) // 4)
        for run in runs:
            for at in range(0, i64(len(run)), 4):
                rows = append(rows, read_i32_le(run, at))
        row_starts, highest = vec[i64]([0]), i32(0)
        for index in range(len(rows)):
            highest = max(highest, rows[index])
            if rows[index] == _END:
                row_starts = append(row_starts, index + 1)
        self._rows, self._row_starts = rows, row_starts
        self._objects: i64 = len(row_starts) - 1

        # A counting sort. Filling a column moves its start to that of the next.
        starts = zeros(i64(highest) + 3)
        for attribute in rows:
            starts[i64(attribute) + 2] += i64(attribute != _END)
        for index in range(1, len(starts)):
            starts[index] += starts[index - 1]
        columns, obj = vec[i32]([0] * starts[-1]), i32(0)
        for attribute in rows:
            if attribute == _END:
                obj += 1
            else:
                columns[starts[i64(attribute) + 1]] = obj
                starts[i64(attribute) + 1] += 1
        self._columns, self._column_starts = columns, starts

    def descriptions(self) -> list[list[int]]:
        return [[int(attribute) for attribute in self._row(obj)] for obj in range(self._objects)]

    def context(self) -> Incidence:
        return Incidence(self._objects, self._row, self._column)

    def _row(self, obj: int) -> vec[i32]:
        return self._rows[self._row_starts[obj] : self._row_starts[obj + 1] - 1]

    def _column(self, attribute: int) -> vec[i32]:
        starts = self._column_starts
        if attribute == NO_ATTRIBUTE:
            return vec[i32](range(self._objects))
        if attribute + 1 >= len(starts):
            return vec[i32]()
        return self._columns[starts[attribute] : starts[attribute + 1]]
