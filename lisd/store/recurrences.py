# mypyc: compile
"""In how many documents each line and each phrase recurs, by a hash of it.

There are fifty of these to a short document, too many for a record each. So a record holds all
keys with the same leading bits, as a sorted array: the rest of a key, and below it the count.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from lisd.store.table import Table

KEY_BITS: Final = 30  # at 200,000 documents, one key in a hundred shares its count with another
_REST_BITS: Final = 18
_COUNT_BITS: Final = 13
_MOST: Final = (1 << _COUNT_BITS) - 1  # a count that gets here stays here
_RECORDS: Final = 1 << KEY_BITS - _REST_BITS
_UNREAD: Final = 0
_READ: Final = 1
_CHANGED: Final = 2


def _place(entries: vec[i32], rest: i64) -> i64:
    """Of the first entry that is not below this key. Hashes are spread evenly, so it is near."""
    place = rest * len(entries) >> _REST_BITS
    while place < len(entries) and i64(entries[place]) >> _COUNT_BITS < rest:
        place += 1
    while place > 0 and i64(entries[place - 1]) >> _COUNT_BITS >= rest:
        place -= 1
    return place


def _holds(entries: vec[i32], place: i64, rest: i64) -> bool:
    return place < len(entries) and i64(entries[place]) >> _COUNT_BITS == rest


def _in_use(entries: vec[i32]) -> vec[i32]:
    return vec[i32]([entry for entry in entries if entry & _MOST])


class Loaded:
    """The records that have been read. They may outlast a transaction."""

    def __init__(self) -> None:
        self.records = vec[vec[i32]]([vec[i32]()] * _RECORDS)
        self.states = vec[u8]([_UNREAD] * _RECORDS)


class Recurrences:
    """Without a table, it starts empty and stays in memory."""

    def __init__(self, table: Table | None = None, loaded: Loaded | None = None) -> None:
        loaded = loaded or Loaded()
        self._table = table
        self._records, self._states = loaded.records, loaded.states

    def count(self, key: i64) -> i64:
        entries, rest = self._record(key >> _REST_BITS), key & (1 << _REST_BITS) - 1
        place = _place(entries, rest)
        return i64(entries[place]) & _MOST if _holds(entries, place, rest) else 0

    def shift(self, key: i64, step: i64) -> None:
        number, rest = key >> _REST_BITS, key & (1 << _REST_BITS) - 1
        entries = self._record(number)
        place = _place(entries, rest)
        if not _holds(entries, place, rest):
            entries = self._records[number] = append(entries, 0)
            for at in range(len(entries) - 1, place, -1):
                entries[at] = entries[at - 1]
            entries[place] = i32(rest << _COUNT_BITS)
        count = i64(entries[place]) & _MOST
        if count < _MOST and count + step >= 0:
            entries[place] += i32(step)
            self._states[number] = _CHANGED

    def flush(self) -> None:
        assert self._table is not None
        changes = {}
        for number in range(_RECORDS):
            if self._states[number] == _CHANGED:
                entries = self._records[number] = _in_use(self._records[number])
                changes[number.to_bytes(2)] = bytes(memoryview(entries))
                self._states[number] = _READ
        self._table.update(changes)

    def differs(self, expected: "Recurrences") -> bool:
        for number in range(_RECORDS):
            ours, theirs = _in_use(self._record(number)), _in_use(expected._record(number))
            stuck = {int(entry) for entry in ours if entry & _MOST == _MOST}
            if [e for e in ours if e | _MOST not in stuck] != [
                e for e in theirs if e | _MOST not in stuck
            ]:
                return True
        return False

    def _record(self, number: i64) -> vec[i32]:
        if self._states[number] == _UNREAD:
            packed = None if self._table is None else self._table.get(int(number).to_bytes(2))
            self._records[number] = vec[i32](memoryview(packed or b"").cast("i"))
            self._states[number] = _READ
        return self._records[number]
