"""Filling a new database from the texts that an old one has stored. No file is read."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial

from lisd.ingest.batches import Batches, Step
from lisd.ingest.commit import Result
from lisd.ingest.extracting.abridging import analysed
from lisd.ingest.extracting.analysis import Analysis
from lisd.ingest.extracting.naming import searched_name
from lisd.ingest.identity.settling import trace_of, wording_of
from lisd.ingest.progress import Progress
from lisd.ingest.writer import Writer
from lisd.model.errors import LisdError
from lisd.readers.content import Content
from lisd.store.documents import Kept
from lisd.store.store import Store
from lisd.store.texts import StoredText, pack_text, unpack_extras
from lisd.workers import Failure, run_each

Analysed = tuple[Kept, Analysis | None]

_PACKING = 3  # how many bytes of text a stored byte stands for, roughly


def transcribe(
    old: Iterable[Kept], total: int, store: Store, executor: Executor, progress: Progress
) -> None:
    def steps() -> Iterator[tuple[Step, int]]:
        for kept, found in run_each(executor, _analyse, old, _size):
            if isinstance(found, Failure):
                name = kept.entry.path.decode(errors="replace")
                raise LisdError(f"the stored text of {name} {found.reason.text}")
            yield partial(_add, found=found), _size(kept)

    Batches(store, progress).commit("Upgrading the store", steps(), total)


def _size(kept: Kept) -> int:
    return _PACKING * sum(map(len, kept.text.blocks)) if kept.text else 0


def _analyse(kept: Kept) -> Analysed:
    entry, record, text = kept
    if record is None or text is None:
        return kept, None
    outline, aside = unpack_extras(text.extras)
    own = "".join(StoredText(text.blocks)), record.type, record.title, record.author
    whole, name = (
        Content(*own, aside=aside, outline=outline),
        searched_name(entry.path, entry.member),
    )
    content, analysis, reason = analysed(whole, name)
    if reason:
        text = pack_text(content.text, content.outline, content.aside)
        kept = Kept(entry._replace(reason=reason), record, text)
    return kept, analysis


def _add(writer: Writer, found: Analysed) -> Result:
    (entry, record, text), analysis = found
    transaction = writer.transaction
    if record and text and analysis:
        marks = transaction.marks.get(entry.place)
        record = record._replace(language=analysis.language)
        document = writer.add(record, analysis, text)
        entry = entry._replace(document=document)
        if marks.is_live and not marks.is_deletion():
            writer.update(document, record.marked(marks))
        if not marks.is_deletion() and not marks.trail.trace.sketch:
            trace = trace_of(entry)._replace(sketch=wording_of(transaction, entry).sketch())
            writer.record(marks._replace(trail=marks.trail._replace(trace=trace)))
    transaction.files.put(entry)
    return []
