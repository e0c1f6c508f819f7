"""Changing what the user has said about documents."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pyroaring import BitMap

from lisd.ingest.describing.describe import describe
from lisd.ingest.identity.settling import settle, trace_of, wording_of
from lisd.ingest.queue import describe_soon
from lisd.ingest.writer import Writer, write, write_each
from lisd.model.errors import NotIndexedError
from lisd.model.marks import Marks, Place, State, lineage_of
from lisd.model.signs import address_sign, content_sign
from lisd.model.tags import distinct, without
from lisd.store.columns import PENDING
from lisd.store.documents import Document, Entry
from lisd.store.store import Store

Edit = Callable[[Marks], Marks]

_FEW = 20  # documents, whose tags and descriptions can share a transaction


def giving(tags: Sequence[str], marks: Marks) -> Marks:
    automatic, rejected = without(marks.automatic, tags), without(marks.rejected, tags)
    return marks._replace(
        tags=distinct([*marks.tags, *tags]), automatic=automatic, rejected=rejected
    )


def taking(tag: str, marks: Marks) -> Marks:
    """An automatic tag is also rejected, or it would be applied again."""
    left = marks._replace(tags=without(marks.tags, [tag]))
    return rejecting(tag, left) if without(marks.automatic, [tag]) != marks.automatic else left


def rejecting(tag: str, marks: Marks) -> Marks:
    rejected = distinct([*marks.rejected, tag])
    return marks._replace(automatic=without(marks.automatic, [tag]), rejected=rejected)


def renaming(rename: Callable[[str], str], marks: Marks) -> Marks:
    tags, automatic, rejected = (distinct(map(rename, names)) for names in marks.said[:3])
    return marks.saying((tags, without(automatic, tags), without(rejected, tags), marks.fields))


def setting(name: str, values: Sequence[str], marks: Marks) -> Marks:
    """With no values, the field is the file's own again."""
    fields = dict(marks.fields) | {name: tuple(values)}
    return marks._replace(fields=tuple(field for field in fields.items() if field[1]))


def edit_place(writer: Writer, place: Place, edit: Edit) -> bool:
    """Whether or not a document is there. Returns whether what is said has changed."""
    old = writer.transaction.marks.get(place)
    return _record(writer, old, _edited(old, edit))


def edit_entry(writer: Writer, entry: Entry, edit: Edit) -> bool:
    """The user has seen this very content, so it keeps the marks for ever."""
    old = writer.transaction.marks.get(entry.place)
    new = _edited(old, edit)
    if new == old and old.is_live:
        return False
    sketch = old.trail.trace.sketch or wording_of(writer.transaction, entry).sketch()
    trace = trace_of(entry)._replace(sketch=sketch)
    trail = new.trail._replace(state=State.CURRENT, given=True, trace=trace)
    return _record(writer, old, new._replace(trail=trail))


def _edited(marks: Marks, edit: Edit) -> Marks:
    new, loan = edit(marks), marks.trail.loan
    if loan:
        loan = loan._replace(own=edit(marks.saying(loan.own)).said)
    return new._replace(trail=marks.trail._replace(loan=loan))


def _record(writer: Writer, old: Marks, new: Marks) -> bool:
    """Emptied marks are kept if others could pass for the document's, and bring a tag back."""
    if new == old:
        return False
    place, has_sign = new.place, writer.transaction.marks.has_sign
    signs = content_sign(place.digest), address_sign(*place.address)
    if new.is_empty() and not any(has_sign(sign, but=place) for sign in signs):
        writer.record(Marks(place))
    else:
        lineage = new.trail.lineage or lineage_of(place)
        changed = time.time_ns() if new.is_live else new.trail.changed
        writer.record(new._replace(trail=new.trail._replace(lineage=lineage, changed=changed)))
    return new.said != old.said


def edit_documents(store: Store, records: Iterable[Document], edit: Edit) -> int:
    """Edit their marks and renew their descriptions. Returns how many changed."""
    steps = [partial(_edit_document, record=record, edit=edit) for record in records]

    def at_once(writer: Writer) -> list[int | None]:
        edited = [step(writer) for step in steps]
        writer.settle()  # a new title may bring new words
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
    settle(writer)  # another writer may have left that to do
    entry = writer.transaction.files.get(record.path, record.part)
    if entry is None or entry.document is None:
        name = record.path.decode(errors="replace")
        raise NotIndexedError(f"{name} has just been moved or deleted. Try again.")
    return entry.document if edit_entry(writer, entry, edit) else None
