# mypyc: compile
"""In how many documents each line and each phrase recurs, by a hash of it.

There are fifty of these to a short document, too many for a record each. So a record holds all
keys with the same leading bits, as a sorted array: the rest of a key, and below it the count.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from lisd.store.table import Table

KEY_BITS: Final = 30  # at 200,000 documents, one key in a hundred shares its count with another
_REST_BITS: Final = 18
_COUNT_BITS: Final = 13
_MOST: Final = (1 << _COUNT_BITS) - 1  # a count that gets here stays here


class _Record:
    def __init__(self, packed: bytes) -> None:
        self.entries = vec[i32](memoryview(packed).cast("i"))
        self.changed = False

    def place(self, rest: i64) -> i64:
        """Of the first entry that is not below this key."""
        low: i64 = 0
        high: i64 = len(self.entries)
        while low < high:
            middle = (low + high) >> 1
            if i64(self.entries[middle]) >> _COUNT_BITS < rest:
                low = middle + 1
            else:
                high = middle
        return low

    def holds(self, place: i64, rest: i64) -> bool:
        return place < len(self.entries) and i64(self.entries[place]) >> _COUNT_BITS == rest

    def insert(self, place: i64, rest: i64) -> None:
        entries = self.entries = append(self.entries, 0)
        for at in range(len(entries) - 1, place, -1):
            entries[at] = entries[at - 1]
        entries[place] = i32(rest << _COUNT_BITS)

    def in_use(self) -> vec[i32]:
        return vec[i32]([entry for entry in self.entries if entry & _MOST])


class Recurrences:
    """Without a table, it starts empty and stays in memory."""

    def __init__(self, table: Table | None = None) -> None:
        self._table = table
        self._records: list[_Record | None] = [None] * (1 << KEY_BITS - _REST_BITS)

    def count(self, key: i64) -> i64:
        record, rest = self._record(key >> _REST_BITS), key & (1 << _REST_BITS) - 1
        place = record.place(rest)
        return i64(record.entries[place]) & _MOST if record.holds(place, rest) else 0

    def shift(self, key: i64, step: i64) -> None:
        record, rest = self._record(key >> _REST_BITS), key & (1 << _REST_BITS) - 1
        place = record.place(rest)
        if not record.holds(place, rest):
            record.insert(place, rest)
        count = i64(record.entries[place]) & _MOST
        if count < _MOST and count + step >= 0:
            record.entries[place] += i32(step)
            record.changed = True

    def flush(self) -> None:
        assert self._table is not None
        changes = {}
        for number, record in enumerate(self._records):
            if record is not None and record.changed:
                changes[number.to_bytes(2)] = bytes(memoryview(record.in_use()))
                record.changed = False
        self._table.update(changes)

    def differs(self, expected: "Recurrences") -> bool:
        for number in range(len(self._records)):
            ours, theirs = self._record(number).in_use(), expected._record(number).in_use()
            stuck = {int(entry) for entry in ours if entry & _MOST == _MOST}
            if [e for e in ours if e | _MOST not in stuck] != [
                e for e in theirs if e | _MOST not in stuck
            ]:
                return True
        return False

    def _record(self, number: i64) -> _Record:
        record = self._records[number]
        if record is None:
            packed = None if self._table is None else self._table.get(int(number).to_bytes(2))
            record = self._records[number] = _Record(packed or b"")
        return record
