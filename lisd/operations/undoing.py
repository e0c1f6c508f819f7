"""Taking back a change to tags or fields, and only that change."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lisd.ingest import marking
from lisd.model.marks import Marks, Said
from lisd.model.tags import distinct, without
from lisd.operations.selecting import prepare, select
from lisd.query.locate import AnyPath
from lisd.store.documents import Document
from lisd.store.store import Store


@dataclass(frozen=True, slots=True)
class RecordedChange:
    """For each document that changed, by its path and part: what was said before and after."""

    documents: dict[tuple[bytes, str], tuple[Said, Said]] = field(default_factory=dict)


@contextmanager
def recording(
    store: Store, files: Iterable[AnyPath], query: str | None
) -> Iterator[RecordedChange]:
    records, change = select(store, files, query), RecordedChange()
    before = _said(store, records)
    yield change
    for record, old, new in zip(records, before, _said(store, records), strict=True):
        if old != new:
            change.documents[record.place.address] = old, new


def _said(store: Store, records: list[Document]) -> list[Said]:
    with store.read() as snapshot:
        return [snapshot.marks.live(record.place).said for record in records]


def undo(store: Store, change: RecordedChange) -> int:
    """A document that has since been moved or deleted is passed over."""
    prepare(store)
    with store.read() as snapshot:
        entries = [snapshot.files.get(*address) for address in change.documents]
        records = [snapshot.documents[e.document] for e in entries if e and e.document is not None]
    return marking.edit_documents(
        store, records, lambda marks: _reverted(marks, *change.documents[marks.place.address])
    )


def _reverted(marks: Marks, before: Said, after: Said) -> Marks:
    """Whatever else has been said since is kept."""
    tags, automatic, rejected = (
        distinct(without(now, without(new, old)) + without(old, new))
        for now, old, new in zip(marks.said[:3], before[:3], after[:3], strict=True)
    )
    marks = marks.saying((tags, without(automatic, tags), without(rejected, tags), marks.fields))
    were, became, are = dict(before[3]), dict(after[3]), dict(marks.fields)
    for name in were | became:
        if were.get(name) != became.get(name) == are.get(name):
            marks = marking.setting(name, were.get(name, ()), marks)
    return marks
