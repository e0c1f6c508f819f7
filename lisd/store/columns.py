# mypyc: compile
"""Named sets of documents: tags, the values of fields, and the store's own bookkeeping."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from pyroaring import BitMap

from lisd.model.values import NAMES, WORDS
from lisd.store.directory import Directory
from lisd.store.records import BadRecordError, encode, pack, unpack
from lisd.store.table import Table, bounded, searchable
from lisd.text.characters import fold, lower, plain

Facet = tuple[str, str]
"""A family and a value. Values form a taxonomy by `/`: ("date", "2024/03"), ("in", "/home/a").

The texts of a document's own fields do not, since a `/` in those may mean anything.
"""

DOCUMENTS: Facet = ("store", "documents")
PENDING: Facet = ("store", "pending")  # the queue of documents to describe
FREE_WORDS: Facet = ("store", "free words")
FREE_TERMS: Facet = ("store", "free terms")
TAGGED: Facet = ("is", "tagged")
AUTOMATIC: Facet = ("is", "automatic")

HAS: Final = "has"  # the family of "status/names": the documents whose `status` has such values

_CASELESS: Final = ("tag", "automatic tag", "subject")
_FLAT: Final = (f"{NAMES} of ", f"{WORDS} of ")


class Column(NamedTuple):
    value: str  # as it was last written
    documents: BitMap


def _level_key(family: str, parent: str) -> bytes:
    return family.encode() + b"\0" + bounded(encode(parent)) + b"\0"


def family_of(kind: str, key: str) -> str:
    """That of the values of one kind, in a field that documents bring."""
    return f"{kind} of {key}"


def folded_text(text: str) -> str:
    """Letter case and accents never matter in a field's value."""
    return fold(lower(plain(text)))


def _folded(family: str, value: str) -> str:
    if family.startswith(_FLAT):
        return folded_text(value)
    return value.casefold() if family in _CASELESS else value


def folded(facet: Facet) -> Facet:
    """The same for every spelling of one column."""
    return facet[0], _folded(*facet)


def _key(family: str, value: str) -> bytes:
    """The children of a value are neighbours, so one scan lists a level of a taxonomy."""
    if family.startswith(_FLAT):
        return _level_key(family, "") + bounded(encode(folded_text(value)))
    parent, _, leaf = _folded(family, value).rpartition("/")
    return _level_key(family, parent) + bounded(encode(leaf))


def _decode(data: bytes) -> Column:
    value, documents = unpack(data)
    try:
        return Column(value, BitMap.deserialize(documents))
    except ValueError as error:
        raise BadRecordError(f"the column {value!r} cannot be decoded") from error


class _Texts:
    """The keys of a family of texts."""

    def __init__(self, keys: list[bytes]) -> None:
        self._directory = Directory(keys)
        self._cut = {key for key in keys if searchable(key) != key}  # the rest may have anything

    def candidates(self, pieces: list[bytes]) -> set[bytes]:
        """Those with the rarest of the pieces."""
        piece = min(pieces, key=self._directory.count) if len(pieces) > 1 else pieces[0]
        directory = self._directory
        return self._cut.union([directory.key(number) for number in directory.having(piece)])


class ColumnCache:
    def __init__(self) -> None:
        self.columns: dict[bytes, Column] = {}
        self.levels: dict[Facet, list[Column]] = {}
        self.texts: dict[str, _Texts] = {}


class Columns:
    """The bitmaps returned are shared: change one only if `edit` gave it."""

    def __init__(self, table: Table, cache: ColumnCache) -> None:
        self._table = table
        self._cache = cache
        self._edited: dict[Facet, BitMap] = {}

    def column(self, facet: Facet) -> Column:
        return self._at(_key(*facet), facet[1])

    def _at(self, key: bytes, value: str) -> Column:
        column = self._cache.columns.get(key)
        if column is None:
            data = self._table.get(key)
            column = Column(value, BitMap()) if data is None else _decode(data)
            self._cache.columns[key] = column
        return column

    def get(self, facet: Facet) -> BitMap:
        return self.column(facet).documents

    def children(self, family: str, parent: str = "") -> list[Column]:
        """The values one level below `parent`."""
        self.flush()
        level = self._cache.levels.get((family, parent))
        if level is None:
            rows = self._table.scan(_level_key(family, _folded(family, parent)))
            level = self._cache.levels[family, parent] = [_decode(data) for _, data in rows]
        return level

    def all(self, family: str) -> Iterator[Column]:
        self.flush()
        for _, data in self._table.scan(family.encode() + b"\0"):
            yield _decode(data)

    def starting(self, family: str, start: str) -> list[Column]:
        """Of a family of texts, those that start so."""
        self.flush()
        start = folded_text(start)
        rows = self._table.scan(_level_key(family, "") + searchable(encode(start)))
        found = [self._at(key, "") for key, _ in rows]
        return [column for column in found if folded_text(column.value).startswith(start)]

    def containing(self, family: str, pieces: list[str]) -> list[Column]:
        """Of a family of texts, those that contain all these pieces, and perhaps some others."""
        self.flush()
        level = _level_key(family, "")
        texts = self._cache.texts.get(family)
        if texts is None:
            keys = [key[len(level) :] for key, _ in self._table.scan(level)]
            texts = self._cache.texts[family] = _Texts(keys)
        candidates = texts.candidates([encode(folded_text(piece)) for piece in pieces])
        return [self._at(level + key, "") for key in candidates]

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
        self._cache.texts.clear()
        self._cache.columns.clear()
