# mypyc: compile
"""The values of fields that are numbers.

Most are as various as the documents, so a column for each value would be a record for each
document. Instead a field has two arrays, documents in ascending order and their values, and a
range is one pass over those. They are stored in chunks, so that a change rewrites little.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i32, i64
from pyroaring import BitMap

from lisd.model.best import best
from lisd.model.values import FieldValue, field_name, number_of
from lisd.store.records import BadRecordError, encode
from lisd.store.table import Table, bounded, number_key

_CHUNK: Final = 1024  # documents
_EXACT_WHOLE: Final = 1e15  # above this, a float may not tell a whole number from the next
_ID_BYTES: Final = 4
_ENTRY_BYTES: Final = _ID_BYTES + 8  # a record has all its ids, and then all its values


class Series:
    """Documents in ascending order, each with a value. One with several comes several times."""

    def __init__(self, documents: vec[i32], values: vec[float]) -> None:
        self._documents = documents
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def pairs(self) -> list[tuple[int, float]]:
        return [(int(self._documents[at]), self._values[at]) for at in range(len(self._values))]

    def between(self, low: float, high: float) -> BitMap:
        """The documents with a value in a range, both ends included."""
        documents, values = self._documents, self._values
        found = vec[i32]()
        for at in range(len(values)):
            if low <= values[at] <= high:
                found = append(found, documents[at])
        return BitMap(array("I", bytes(memoryview(found))))

    def among(self, hits: BitMap) -> "Series":
        mine, room = self._documents, min(len(hits), len(self._values))
        documents, values = vec[i32](capacity=room), vec[float](capacity=room)
        at: i64 = 0
        for hit in vec[i32](memoryview(hits.to_array()).cast("B").cast("i")):
            if at < len(mine) and mine[at] < hit:
                at = self._seek(hit, at)
            while at < len(mine) and mine[at] == hit:
                documents, values = append(documents, hit), append(values, self._values[at])
                at += 1
        return Series(documents, values)

    def _seek(self, document: i32, start: i64) -> i64:
        """Where it is or would be, from `start` on. Galloping suits few hits and many alike."""
        documents = self._documents
        end, stride = start, i64(1)
        while end < len(documents) and documents[end] < document:
            start, end, stride = end + 1, end + stride, 2 * stride
        end = min(end, len(documents))
        while start < end:
            middle = (start + end) >> 1
            if documents[middle] < document:
                start = middle + 1
            else:
                end = middle
        return start

    def within(self, low: float, high: float) -> "Series":
        documents, values = vec[i32](), vec[float]()
        for at in range(len(self._values)):
            if low <= self._values[at] <= high:
                documents = append(documents, self._documents[at])
                values = append(values, self._values[at])
        return Series(documents, values)

    def count(self, low: float, high: float) -> int:
        """The size of `between`, which is then not made."""
        documents, values = self._documents, self._values
        count, last = i64(0), i32(-1)
        for at in range(len(values)):
            if low <= values[at] <= high and documents[at] != last:
                count, last = count + 1, documents[at]
        return count

    def distinct(self, most: int) -> list[float]:
        """The different values in ascending order, or none if there are more than `most`."""
        found = vec[float]()
        for value in self._values:
            if value not in found:
                if len(found) == most:
                    return []
                found = append(found, value)
        return sorted(found)

    def extremes(self) -> tuple[float, float]:
        least = greatest = self._values[0]
        for value in self._values:
            if value < least:
                least = value
            elif value > greatest:
                greatest = value
        return least, greatest

    def sample(self, most: i64) -> list[float]:
        """Different values from all over, with the least and the greatest, in ascending order."""
        values = self._values
        size = min(most, len(values))
        found = {values[number * len(values) // size] for number in range(size)}
        return sorted(found.union(self.extremes()))

    def is_whole(self) -> bool:
        for value in self._values:
            if abs(value) > _EXACT_WHOLE or float(i64(value)) != value:
                return False
        return True

    def ordered(self, reverse: bool, most: int) -> list[int]:
        """The first documents by their least value, or in reverse by their greatest."""
        documents, merits = vec[i32](), vec[float]()
        for at in range(len(self._values)):
            merit = self._values[at] if reverse else -self._values[at]
            if len(documents) and documents[-1] == self._documents[at]:
                merits[-1] = max(merits[-1], merit)
            else:
                documents, merits = append(documents, self._documents[at]), append(merits, merit)
        places = vec[i64]([place for place in range(len(merits))])  # noqa: C416
        first = best(merits, places, most, documents if reverse else None)
        return [int(documents[place]) for place in first]


def numbers_in(values: tuple[FieldValue, ...]) -> list[tuple[str, float]]:
    """Those of a document's values that belong here, each with its field."""
    found: list[tuple[str, float]] = []
    for value in values:
        number = number_of(value.value)
        if number is not None and (name := field_name(value.name)):
            found.append((name, number))
    return found


def _field_key(field: str) -> bytes:
    return bounded(encode(field)) + b"\0"


def _halves(record: bytes) -> tuple[bytes, bytes]:
    if len(record) % _ENTRY_BYTES:
        raise BadRecordError("a field's numbers cannot be decoded")
    middle = len(record) // _ENTRY_BYTES * _ID_BYTES
    return record[:middle], record[middle:]


class _Arrays:
    def __init__(self, record: bytes) -> None:
        documents, values = _halves(record)
        self.documents = array("i", documents)
        self.values = array("d", values)


class Quantities:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._edited: dict[tuple[str, int], _Arrays] = {}

    def series(self, field: str) -> Series:
        return self._series(_field_key(field))

    def __iter__(self) -> Iterator[tuple[str, Series]]:
        for prefix in dict.fromkeys([key[:-_ID_BYTES] for key, _ in self._table.scan()]):
            yield prefix[:-1].decode(), self._series(prefix)

    def _series(self, prefix: bytes) -> Series:
        self.flush()
        chunks = [_halves(record) for _, record in self._table.scan(prefix)]
        documents = memoryview(b"".join([chunk[0] for chunk in chunks])).cast("i")
        values = memoryview(b"".join([chunk[1] for chunk in chunks])).cast("d")
        return Series(vec[i32](documents), vec[float](values))

    def refile(
        self, document: int, old: tuple[FieldValue, ...], new: tuple[FieldValue, ...]
    ) -> None:
        """Replace a document's old values by its new ones. It takes the numbers among them."""
        if old == new:
            return
        for field, _ in numbers_in(old):
            chunk = self._chunk(field, document)
            own = slice(
                bisect_left(chunk.documents, document), bisect_right(chunk.documents, document)
            )
            del chunk.documents[own], chunk.values[own]
        for field, number in numbers_in(new):
            chunk = self._chunk(field, document)
            at = bisect_right(chunk.documents, document)
            chunk.documents.insert(at, document)
            chunk.values.insert(at, number)

    def _chunk(self, field: str, document: int) -> _Arrays:
        place = field, document // _CHUNK
        chunk = self._edited.get(place)
        if chunk is None:
            record = self._table.get(_field_key(field) + number_key(place[1]))
            chunk = self._edited[place] = _Arrays(record or b"")
        return chunk

    def flush(self) -> None:
        if self._edited:
            self._table.update(
                {
                    _field_key(field) + number_key(number): bytes(c.documents) + bytes(c.values)
                    for (field, number), c in self._edited.items()
                }
            )
            self._edited.clear()
