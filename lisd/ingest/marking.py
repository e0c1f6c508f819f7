"""Changing what the user has said about documents."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial

from pyroaring import BitMap

from lisd.ingest.describe import describe
from lisd.ingest.queue import describe_soon
from lisd.ingest.writer import Writer, write, write_each
from lisd.model.errors import NotIndexedError
from lisd.model.tags import distinct, without
from lisd.store.columns import PENDING
from lisd.store.documents import Document
from lisd.store.journal import Marks, Place
from lisd.store.store import Store

Edit = Callable[[Marks], Marks]

_FEW = 20  # documents, whose tags and descriptions can share a transaction


def giving(tags: Sequence[str], marks: Marks) -> Marks:
    automatic, rejected = without(marks.automatic, tags), without(marks.rejected, tags)
    return Marks(marks.place, distinct([*marks.tags, *tags]), automatic, rejected)


def taking(tag: str, inheritable: Container[bytes], marks: Marks) -> Marks:
    """`inheritable` holds the digests of content that has the tag at another place too."""
    left = marks._replace(tags=without(marks.tags, [tag]))
    is_automatic = without(marks.automatic, [tag]) != marks.automatic
    may_return = is_automatic or (left != marks and marks.place.digest in inheritable)
    return rejecting(tag, left) if may_return else left


def rejecting(tag: str, marks: Marks) -> Marks:
    rejected = distinct([*marks.rejected, tag])
    return marks._replace(automatic=without(marks.automatic, [tag]), rejected=rejected)


def renaming(rename: Callable[[str], str], marks: Marks) -> Marks:
    tags, automatic, rejected = (distinct(map(rename, names)) for names in marks[1:4])
    return Marks(marks.place, tags, without(automatic, tags), without(rejected, tags))


def edit_place(writer: Writer, place: Place, edit: Edit) -> bool:
    """Whether or not a document is there. Returns whether anything changed."""
    old = writer.transaction.marks.get(place)
    new = edit(old)
    if new != old:
        writer.record(new)
    return new != old


def edit_documents(store: Store, records: Iterable[Document], edit: Edit) -> int:
    """Edit their marks and renew their descriptions. Returns how many changed."""
    steps = [partial(_edit_document, record=record, edit=edit) for record in records]

    def at_once(writer: Writer) -> list[int | None]:
        edited = [step(writer) for step in steps]
        queued = _documents(edited) & writer.transaction.columns.get(PENDING)
        describe(writer.transaction, queued, writer.deadline)
        return edited

    changed = _documents(write(store, at_once) if len(steps) <= _FEW else write_each(store, steps))
    describe_soon(store, changed)
    return len(changed)


def _documents(edited: list[int | None]) -> BitMap:
    return BitMap(document for document in edited if document is not None)


def _edit_document(writer: Writer, record: Document, edit: Edit) -> int | None:
    """The document may have been read again since it was chosen, so its path decides."""
    entry = writer.transaction.files.get(record.path, record.part)
    if entry is None or entry.document is None:
        name = record.path.decode(errors="replace")
        raise NotIndexedError(f"{name} has just been moved or deleted. Try again.")
    changed = edit_place(writer, entry.place, edit)
    return entry.document if changed else None
