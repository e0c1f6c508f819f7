"""Reading a database of format 1, to migrate it. Nothing here may change with later formats."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import lmdb
import zstandard

from lisd.model.marks import Marks, Place
from lisd.model.reasons import Cause, Reason
from lisd.model.values import FieldValue, Outline
from lisd.store.database import DAMAGE, Tables, damaged
from lisd.store.documents import Document, Entry, Kept
from lisd.store.events import Event, Fact
from lisd.store.records import unpack
from lisd.store.seal import Seal
from lisd.store.texts import pack_text

_TABLES = ("meta", "marks", "files", "messages", "documents", "texts", "sequences", "words")
_HAVE_FRONT_MATTER = ("txt", "md", "rst", "org", "adoc")


@contextmanager
def format1(folder: Path) -> Iterator["Format1 | None"]:
    """None if the database has a later format."""
    if problems := Seal(folder / "data.mdb").problems():
        raise damaged(folder.parent, problems[0])
    try:
        options: dict[str, Any] = {"max_dbs": 32, "max_readers": 1024, "lib_version": 0}
        with closing(lmdb.open(str(folder), readonly=True, mode=0o600, **options)) as environment:
            with environment.begin() as transaction:
                is_later = transaction.get(b"messages") is None
            names = () if is_later else _TABLES
            handles = {name: environment.open_db(name.encode(), create=False) for name in names}
            with environment.begin() as transaction:
                yield None if is_later else Format1(Tables(transaction, handles))
    except (*DAMAGE, zstandard.ZstdError) as error:
        raise damaged(folder.parent, error) from error


class Format1:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.roots = self._meta(b"roots", ())
        self.journal_position: int = self._meta(b"journal", 0)
        self.count = len(tables["files"]) + len(tables["messages"])

    def user_data(self) -> list[Event]:
        rows = (unpack(data) for _, data in self._tables["marks"].scan(b"p"))
        marks = [Marks(Place._make(place), *lists) for place, *lists in rows]
        return [*map(Fact, self._meta(b"facts", ())), *marks]

    def __iter__(self) -> Iterator[Kept]:
        """No entry has a reader's version, so each file is read again when it is next seen."""
        for table in ("files", "messages"):
            for _, data in self._tables[table].scan():
                path, part, stamp, digest, document, why = unpack(data)
                reason = Reason(Cause.UNKNOWN, why) if why else None
                entry = Entry(path, part, stamp, digest, document, reason)
                yield Kept(entry) if document is None else self._kept(entry, document.to_bytes(4))

    def _kept(self, entry: Entry, key: bytes) -> Kept:
        old = unpack(self._tables["documents"].get(key) or b"")
        size = () if entry.part else (FieldValue("size", float(entry.stamp[1]), "file"),)
        source = "metadata" if old[6] else ""
        record = Document._make((*old[:6], source, *old[7:11], size, *old[11:], (), ()))
        aside = self._other_readings(key) if record.type in _HAVE_FRONT_MATTER else ""
        blocks = (zstandard.decompress(block) for _, block in self._tables["texts"].scan(key))
        text = pack_text(b"".join(blocks).decode(errors="replace"), Outline(), aside)
        return Kept(entry._replace(type=record.type), record, text)

    def _other_readings(self, key: bytes) -> str:
        """Front matter was kept only as words, in the last section of the document's sequence."""
        words: list[str] = []
        word = shift = 0
        data = self._tables["sequences"].get(key) or b""
        start = len(data)
        while (start := data.rfind(1, 0, start)) > 0 and data[start - 1] > 127:
            pass  # that was the end of a longer id, and not the separator
        for byte in data[start + 1 :]:  # seven bits to a byte, the lowest first
            word, shift = word | (byte & 127) << shift, shift + 7
            if byte < 128:
                words.append(self._spellings.get(word, "\n"))
                word = shift = 0
        return " ".join(words).strip()

    @cached_property
    def _spellings(self) -> dict[int, str]:
        spellings = {}
        for key, word in self._tables["words"].scan():
            folded, _, accented = key.decode(errors="ignore").split("\0")
            spellings[int.from_bytes(word)] = accented or folded
        return spellings

    def _meta(self, name: bytes, default: object) -> Any:
        data = self._tables["meta"].get(name)
        return default if data is None else unpack(data)
