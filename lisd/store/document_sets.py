# mypyc: compile
"""For each attribute, the documents that have it.

Most attributes have a few, which are stored as the gaps between them, in varints. No gap is zero,
so a zero byte can announce a roaring bitmap.
"""

from collections.abc import Iterator
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64
from pyroaring import BitMap

from lisd.store import varints
from lisd.store.radix import sorted_above
from lisd.store.table import Table, number_key

_FEW: Final = 16
_BITMAP: Final = b"\0"
# A change is one number: from the top, its attribute, its document, and whether that joins.
_ATTRIBUTE_SHIFT: Final = 32


def pack_set(documents: BitMap) -> bytes:
    if len(documents) <= _FEW:
        return _pack_few(vec[i64](list(documents)))
    documents.run_optimize()
    packed: bytes = documents.serialize()
    return _BITMAP + packed


def unpack_set(data: bytes | None) -> BitMap:
    if not data:
        return BitMap()
    if data[0] == 0:
        return BitMap.deserialize(data[1:])
    documents: list[int] = []
    document: i64 = -1
    for gap in varints.unpack(data):
        document += gap
        documents.append(document)
    return BitMap(documents, optimize=False)


def _pack_few(ascending: vec[i64]) -> bytes:
    gaps = ascending[:]
    for at in range(len(gaps)):
        gaps[at] -= ascending[at - 1] if at else -1
    return varints.pack(gaps)


def _changed(stored: bytes | None, changes: vec[i64]) -> bytes:
    """Those of one attribute, in the order in which they were made."""
    documents = vec[i64]([(change & (1 << _ATTRIBUTE_SHIFT) - 1) >> 1 for change in changes])
    is_new_list = stored is None and len(changes) <= _FEW
    for at in range(len(changes)):
        if not changes[at] & 1 or (at > 0 and documents[at] <= documents[at - 1]):
            is_new_list = False
    if is_new_list:  # as most are in a bulk load, where a bitmap for each would take far longer
        return _pack_few(documents)
    members = unpack_set(stored)
    add, discard = members.add, members.discard
    for at in range(len(changes)):
        (add if changes[at] & 1 else discard)(documents[at])
    return pack_set(members)


class DocumentSets:
    """The rows of a table whose keys are a prefix and an attribute."""

    def __init__(self, table: Table, prefix: bytes) -> None:
        self._table = table
        self._prefix = prefix
        self._changes = vec[i64]()
        self.emptied: set[int] = set()  # the attributes that flushes have left without documents

    def get(self, attribute: int) -> BitMap:
        self.flush()
        return unpack_set(self._table.get(self._prefix + number_key(attribute)))

    def __iter__(self) -> Iterator[tuple[int, BitMap]]:
        self.flush()
        for key, data in self._table.scan(self._prefix):
            yield int.from_bytes(key[len(self._prefix) :]), unpack_set(data)

    def add(self, document: i64, attributes: list[int]) -> None:
        self._note(document << 1 | 1, attributes)

    def discard(self, document: i64, attributes: list[int]) -> None:
        self._note(document << 1, attributes)

    def _note(self, change: i64, attributes: list[int]) -> None:
        for attribute in attributes:
            self._changes = append(self._changes, i64(attribute) << _ATTRIBUTE_SHIFT | change)

    def flush(self) -> None:
        if not len(self._changes):
            return
        changes, self._changes = sorted_above(self._changes, _ATTRIBUTE_SHIFT), vec[i64]()
        table, rows = self._table, []
        has_any = table.has_keys_from(self._prefix + number_key(changes[0] >> _ATTRIBUTE_SHIFT))
        start: i64 = 0
        for end in range(1, len(changes) + 1):
            attribute = changes[start] >> _ATTRIBUTE_SHIFT
            if end < len(changes) and changes[end] >> _ATTRIBUTE_SHIFT == attribute:
                continue
            key = self._prefix + number_key(attribute)
            if packed := _changed(table.get(key) if has_any else None, changes[start:end]):
                rows.append((key, packed))
                self.emptied.discard(attribute)
            else:
                table.delete(key)
                self.emptied.add(attribute)
            start = end
        table.put_many(rows)
