# mypyc: compile
"""What is known of each file and each document."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from xxhash import xxh3_128_digest

from lisd.model.values import FieldValue, Outline
from lisd.store.database import Tables
from lisd.store.journal import Marks, Place
from lisd.store.phrases import Phrase
from lisd.store.records import BadRecordError, encode, pack, unpack
from lisd.store.table import Table, bounded, number_key, searchable
from lisd.store.texts import PackedText, StoredText, unpack_extras

_BATCH: Final = 256  # sequences in memory at once

Stamp = tuple[int, int, int, int]
"""A file's inode, size, modification time and change time, the times in nanoseconds."""


class Entry(NamedTuple):
    """The last reading of a file or, if it has a part, of a message in a mailbox."""

    path: bytes
    part: str
    stamp: Stamp
    digest: bytes
    document: int | None  # none for a mailbox itself, and where there is a reason
    reason: str = ""  # why it was left out

    @property
    def place(self) -> Place:
        return Place(self.path, self.part, self.digest)


class Document(NamedTuple):
    path: bytes
    part: str
    digest: bytes
    title: str
    author: str
    date: str  # as 2024/03/15
    date_source: str  # where the document states it; empty if it is the file's time
    type: str
    language: str
    content_tags: tuple[str, ...]  # from front matter
    attribute_tags: tuple[str, ...]  # from user.xdg.tags
    fields: tuple[FieldValue, ...] = ()  # as its reader found them
    given_tags: tuple[str, ...] = ()  # a copy of its marks, as is the next
    automatic_tags: tuple[str, ...] = ()

    @property
    def place(self) -> Place:
        return Place(self.path, self.part, self.digest)

    def marked(self, marks: Marks) -> "Document":
        return self._replace(given_tags=marks.tags, automatic_tags=marks.automatic)

    @property
    def values(self) -> tuple[FieldValue, ...]:
        """The values of its fields, as queries see them."""
        return self.fields

    @property
    def user_tags(self) -> tuple[str, ...]:
        return self.content_tags + self.attribute_tags + self.given_tags


def is_within(path: bytes, folder: bytes) -> bool:
    return path == folder or path.startswith(folder.rstrip(b"/") + b"/")


def _entry_key(path: bytes, part: str) -> bytes:
    return xxh3_128_digest(path) + bounded(encode(part)) if part else bounded(path)


def _entries(table: Table, prefix: bytes) -> Iterator[Entry]:
    for _, data in table.scan(prefix):
        yield Entry._make(unpack(data))


class Files:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def _table(self, part: str) -> Table:
        return self._tables["messages" if part else "files"]

    def get(self, path: bytes, part: str = "") -> Entry | None:
        data = self._table(part).get(_entry_key(path, part))
        return None if data is None else Entry._make(unpack(data))

    def within(self, folder: bytes) -> Iterator[Entry]:
        """The files at or below a path."""
        if entry := self.get(folder):
            yield entry
        prefix = folder.rstrip(b"/") + b"/"
        for entry in _entries(self._tables["files"], searchable(prefix)):
            if entry.path.startswith(prefix):
                yield entry

    def messages(self, mailbox: bytes) -> list[Entry]:
        return list(_entries(self._tables["messages"], xxh3_128_digest(mailbox)))

    def __iter__(self) -> Iterator[Entry]:
        for table in ("files", "messages"):
            yield from _entries(self._tables[table], b"")

    def skipped(self) -> Iterator[Entry]:
        return _entries(self._tables["skipped"], b"")

    def put(self, entry: Entry) -> None:
        key, data = _entry_key(entry.path, entry.part), pack(entry)
        self._table(entry.part).append(key, data)
        if entry.reason:
            self._tables["skipped"].put(key, data)
        else:
            self._tables["skipped"].delete(key)

    def delete(self, entry: Entry) -> None:
        key = _entry_key(entry.path, entry.part)
        self._table(entry.part).delete(key)
        self._tables["skipped"].delete(key)


def _document(data: bytes) -> Document:
    record = Document._make(unpack(data))
    return (
        record._replace(fields=tuple(map(FieldValue._make, record.fields)))
        if record.fields
        else record
    )


class Documents:
    """Records, texts and word sequences, by document id."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def __getitem__(self, document: int) -> Document:
        return _document(self._required("documents", document))

    def __iter__(self) -> Iterator[tuple[int, Document]]:
        for key, data in self._tables["documents"].scan():
            yield int.from_bytes(key), _document(data)

    def sequence(self, document: int) -> bytes:
        """Its word ids in order; `lisd.store.sequences` reads them."""
        return self._required("sequences", document)

    def sequences(self, documents: Iterable[int]) -> list[bytes]:
        rows = self._tables["sequences"].get_many([document.to_bytes(4) for document in documents])
        return [sequence for _, sequence in rows]

    def having(self, phrase: Phrase, among: Iterable[int]) -> list[int]:
        """Those of some documents in which a phrase occurs."""
        documents = list(among)
        found: list[int] = []
        for start in range(0, len(documents), _BATCH):
            batch = documents[start : start + _BATCH]
            sequences = self.sequences(batch)
            found += [batch[at] for at in range(len(batch)) if phrase.occurs_in(sequences[at])]
        return found

    def text_blocks(self, document: int) -> list[bytes]:
        """Its text, in the blocks of `lisd.store.texts`."""
        blocks: list[bytes] = []
        get, key = self._tables["texts"].get, number_key(document)
        while (block := get(key + number_key(len(blocks)))) is not None:
            blocks.append(block)
        return blocks

    def text(self, document: int) -> StoredText:
        return StoredText(self.text_blocks(document))

    def outline(self, document: int) -> Outline:
        return unpack_extras(self._tables["outlines"].get(number_key(document)))[0]

    def put(self, document: int, record: Document) -> None:
        self._tables["documents"].append(number_key(document), pack(record))

    def put_sequence(self, document: int, sequence: bytes) -> None:
        self._tables["sequences"].append(number_key(document), sequence)

    def put_text(self, document: int, text: PackedText) -> None:
        if text.extras:
            self._tables["outlines"].append(number_key(document), text.extras)
        for number, block in enumerate(text.blocks):
            self._tables["texts"].append(number_key(document) + number_key(number), block)

    def delete(self, document: int) -> None:
        key, texts = number_key(document), self._tables["texts"]
        self._tables["documents"].delete(key)
        self._tables["sequences"].delete(key)
        self._tables["outlines"].delete(key)
        for block_key in [block_key for block_key, _ in texts.scan(key)]:
            texts.delete(block_key)

    def _required(self, table: str, document: int) -> bytes:
        data = self._tables[table].get(number_key(document))
        if data is None:
            raise BadRecordError(f"document {document} is missing from {table}")
        return data
