# mypyc: compile
"""What is known of each file and each document."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from xxhash import xxh3_128_digest

from lisd.model.given import GIVEN, values_of
from lisd.model.marks import Given, Marks, Place
from lisd.model.reasons import Cause, Reason
from lisd.model.values import FieldValue, Outline
from lisd.store.database import Tables
from lisd.store.phrases import Phrase
from lisd.store.records import BadRecordError, encode, pack, unpack
from lisd.store.table import Table, bounded, number_key, searchable
from lisd.store.texts import PackedText, StoredText, unpack_extras

_BATCH: Final = 256  # sequences in memory at once
_KIN: Final = 8  # bytes of a digest that find its copies

Stamp = tuple[int, int, int, int]
"""A file's inode, size, modification time and change time, the times in nanoseconds."""

Labels = tuple[bytes, str, str, str]
"""A document's path, part, title and author."""


class Retry(NamedTuple):
    """For a file that failed from a cause that may pass."""

    failures: int
    due: float  # as `time.time()`
    limits: int  # stands for the limits on memory at the time


class Entry(NamedTuple):
    """The last reading of a file or, if it has a part, of a document in a container."""

    path: bytes
    part: str
    stamp: Stamp
    digest: bytes
    document: int | None  # none for a container, and for what is no file at all
    reason: Reason | None = None  # why its text was left out, or some of it
    type: str = ""  # empty for a container, and for what could not be read
    reader: int = 0  # the version of the reader for that type
    uid: bytes = b""
    member: str = ""  # a part's own file name, if it has one
    rules: int = 0  # for an archive, a fingerprint of the ignore rules that its members met
    retry: Retry | None = None
    pictures: tuple[str, ...] = ()  # the keys of those that need OCR
    unread: tuple[str, ...] = ()  # those of them that its text does not have yet

    @property
    def place(self) -> Place:
        return Place(self.path, self.part, self.digest)

    @property
    def is_left_out(self) -> bool:
        return self.reason is not None and self.reason.cause is not Cause.ABRIDGED

    @property
    def is_container(self) -> bool:
        return self.document is None and self.reason is None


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
    attribute_tags: tuple[str, ...]  # from user.xdg.tags, or a mail client's labels
    fields: tuple[FieldValue, ...] = ()  # as its reader found them
    # The rest comes from its marks.
    given_tags: tuple[str, ...] = ()
    automatic_tags: tuple[str, ...] = ()
    given_fields: Given = ()
    overridden: tuple[str, ...] = ()  # its own title, author, date and date source

    @property
    def place(self) -> Place:
        return Place(self.path, self.part, self.digest)

    def marked(self, marks: Marks) -> "Document":
        own = self.overridden or (self.title, self.author, self.date, self.date_source)
        title, author, date, source = own
        given = {name: ", ".join(values) for name, values in marks.fields}
        if "date" in given:
            date, source = given["date"].replace("-", "/"), GIVEN
        shown = given.get("title", title), given.get("author", author), date, source
        marked = marks.tags, marks.automatic, marks.fields, () if shown == own else own
        return Document._make((*self[:3], *shown, *self[7:12], *marked))

    @property
    def marks(self) -> Marks:
        """As much of them as it has a copy of."""
        return Marks(self.place, self.given_tags, self.automatic_tags, (), self.given_fields)

    @property
    def values(self) -> tuple[FieldValue, ...]:
        """The values of its fields, as queries see them: the user's outrank the file's."""
        if not self.given_fields:
            return self.fields
        given = dict(self.given_fields)
        return (*[value for value in self.fields if value.name not in given], *values_of(given))

    @property
    def user_tags(self) -> tuple[str, ...]:
        return self.content_tags + self.attribute_tags + self.given_tags


class Kept(NamedTuple):
    """All that a new database needs to have an entry again, without its file."""

    entry: Entry
    record: Document | None = None
    text: PackedText | None = None


def is_within(path: bytes, folder: bytes) -> bool:
    return path == folder or path.startswith(folder.rstrip(b"/") + b"/")


def _entry_key(path: bytes, part: str) -> bytes:
    return xxh3_128_digest(path) + bounded(encode(part)) if part else bounded(path)


def _entry(data: bytes) -> Entry:
    entry = Entry._make(unpack(data))
    if entry.reason or entry.retry:
        reason = entry.reason and Reason(Cause(entry.reason[0]), entry.reason[1])
        return entry._replace(reason=reason, retry=entry.retry and Retry._make(entry.retry))
    return entry


def _entries(table: Table, prefix: bytes) -> Iterator[Entry]:
    for _, data in table.scan(prefix):
        yield _entry(data)


def _kin_key(entry: Entry, document: int) -> bytes:
    return (entry.uid or entry.digest)[:_KIN] + number_key(document)


class Files:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def _table(self, part: str) -> Table:
        return self._tables["parts" if part else "files"]

    def get(self, path: bytes, part: str = "") -> Entry | None:
        data = self._table(part).get(_entry_key(path, part))
        return None if data is None else _entry(data)

    def within(self, folder: bytes) -> Iterator[Entry]:
        """The files at or below a path."""
        if entry := self.get(folder):
            yield entry
        prefix = folder.rstrip(b"/") + b"/"
        for entry in _entries(self._tables["files"], searchable(prefix)):
            if entry.path.startswith(prefix):
                yield entry

    def parts(self, container: bytes) -> list[Entry]:
        return list(_entries(self._tables["parts"], xxh3_128_digest(container)))

    def __iter__(self) -> Iterator[Entry]:
        for table in ("files", "parts"):
            yield from _entries(self._tables[table], b"")

    def __len__(self) -> int:
        return len(self._tables["files"]) + len(self._tables["parts"])

    def incomplete(self) -> Iterator[Entry]:
        """Those that have a reason, or wait for OCR."""
        return _entries(self._tables["skipped"], b"")

    def of_kin(self, kin: bytes) -> list[int]:
        """The documents with this uid, or with this digest and no uid."""
        rows = self._tables["contents"].scan(kin[:_KIN]) if kin else ()
        return [int.from_bytes(key[-4:]) for key, _ in rows]

    def put(self, entry: Entry) -> None:
        """An entry of another document at that address must be deleted first."""
        key, data = _entry_key(entry.path, entry.part), pack(entry)
        self._table(entry.part).append(key, data)
        if entry.document is not None:
            self._tables["contents"].put(_kin_key(entry, entry.document), b"")
        if entry.reason or entry.unread:
            self._tables["skipped"].put(key, data)
        else:
            self._tables["skipped"].delete(key)

    def delete(self, entry: Entry) -> None:
        key = _entry_key(entry.path, entry.part)
        self._table(entry.part).delete(key)
        self._tables["skipped"].delete(key)
        if entry.document is not None:
            self._tables["contents"].delete(_kin_key(entry, entry.document))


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

    def labels(self, document: int) -> Labels:
        """In a quarter of the time of its whole record."""
        record = unpack(self._required("documents", document))
        return record[0], record[1], record[3], record[4]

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

    def _blocks(self, document: int) -> list[bytes]:
        blocks: list[bytes] = []
        get, key = self._tables["texts"].get, number_key(document)
        while (block := get(key + number_key(len(blocks)))) is not None:
            blocks.append(block)
        return blocks

    def text(self, document: int) -> StoredText:
        return StoredText(self._blocks(document))

    def kept(self, entry: Entry) -> Kept:
        if entry.document is None:
            return Kept(entry)
        extras = self._tables["outlines"].get(number_key(entry.document)) or b""
        return Kept(entry, self[entry.document], PackedText(self._blocks(entry.document), extras))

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
