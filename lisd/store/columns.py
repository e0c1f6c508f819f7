# mypyc: compile
"""Named sets of documents: tags, facets and the store's own bookkeeping."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from pyroaring import BitMap

from lisd.store.records import BadRecordError, encode, pack, unpack
from lisd.store.table import Table, bounded

Facet = tuple[str, str]
"""A field and a value. Values form a taxonomy by `/`: ("date", "2024/03"), ("in", "/home/a")."""

DOCUMENTS: Facet = ("store", "documents")
PENDING: Facet = ("store", "pending")  # the queue of documents to describe
FREE_WORDS: Facet = ("store", "free words")
FREE_TERMS: Facet = ("store", "free terms")
TAGGED: Facet = ("is", "tagged")
AUTOMATIC: Facet = ("is", "automatic")

_CASELESS: Final = ("tag", "automatic tag")


class Column(NamedTuple):
    value: str  # as it was last written
    documents: BitMap


def _level_key(field: str, parent: str) -> bytes:
    return field.encode() + b"\0" + bounded(encode(parent)) + b"\0"


def _folded(field: str, value: str) -> str:
    return value.casefold() if field in _CASELESS else value


def folded(facet: Facet) -> Facet:
    """The same for every spelling of one column."""
    return facet[0], _folded(*facet)


def _key(field: str, value: str) -> bytes:
    """The children of a value are neighbours, so one scan lists a level of a taxonomy."""
    parent, _, leaf = _folded(field, value).rpartition("/")
    return _level_key(field, parent) + bounded(encode(leaf))


def _decode(data: bytes) -> Column:
    value, documents = unpack(data)
    try:
        return Column(value, BitMap.deserialize(documents))
    except ValueError as error:
        raise BadRecordError(f"the column {value!r} cannot be decoded") from error


class ColumnCache:
    def __init__(self) -> None:
        self.columns: dict[bytes, Column] = {}
        self.levels: dict[Facet, list[Column]] = {}


class Columns:
    """The bitmaps returned are shared: change one only if `edit` gave it."""

    def __init__(self, table: Table, cache: ColumnCache) -> None:
        self._table = table
        self._cache = cache
        self._edited: dict[Facet, BitMap] = {}

    def column(self, facet: Facet) -> Column:
        key = _key(*facet)
        column = self._cache.columns.get(key)
        if column is None:
            data = self._table.get(key)
            column = Column(facet[1], BitMap()) if data is None else _decode(data)
            self._cache.columns[key] = column
        return column

    def get(self, facet: Facet) -> BitMap:
        return self.column(facet).documents

    def children(self, field: str, parent: str = "") -> list[Column]:
        """The values one level below `parent`."""
        self.flush()
        level = self._cache.levels.get((field, parent))
        if level is None:
            rows = self._table.scan(_level_key(field, _folded(field, parent)))
            level = self._cache.levels[field, parent] = [_decode(data) for _, data in rows]
        return level

    def all(self, field: str) -> Iterator[Column]:
        self.flush()
        for _, data in self._table.scan(field.encode() + b"\0"):
            yield _decode(data)

    def __iter__(self) -> Iterator[tuple[Facet, BitMap]]:
        for key, data in self._table.scan():
            value, documents = _decode(data)
            yield folded((key.partition(b"\0")[0].decode(), value)), documents

    def edit(self, facet: Facet) -> BitMap:
        documents = self._edited.get(facet)
        if documents is None:
            documents = self._edited[facet] = self.get(facet)
        return documents

    def flush(self) -> None:
        if not self._edited:
            return
        changes = {}
        for facet, documents in self._edited.items():
            documents.run_optimize()
            record = facet[1], documents.serialize()
            changes[_key(*facet)] = pack(record) if documents else b""
        self._table.update(changes)
        self._edited.clear()
        self._cache.levels.clear()
        self._cache.columns.clear()
