# mypyc: compile
"""Putting what was read, and what has gone, into the store. Marks are settled afterwards."""

import datetime
import os
import time
from enum import Enum, auto

from xxhash import xxh3_128_digest

from lisd.ingest.extracting.extract import Extract, Job, Reading, textless
from lisd.ingest.extracting.naming import implied_title, searched_name
from lisd.ingest.identity.settling import note_arrival, note_departure
from lisd.ingest.scanning.plan import Change, next_retry
from lisd.ingest.scanning.scan import root_of, stamp_now
from lisd.ingest.writer import Writer
from lisd.model.errors import LisdError
from lisd.model.marks import Marks
from lisd.model.reasons import Cause, Reason
from lisd.model.tags import clean_tags
from lisd.readers.content import Part
from lisd.readers.versions import reader_version
from lisd.store.documents import Document, Entry, Stamp
from lisd.store.meta import MUST_PURGE, REMOVED_SINCE
from lisd.workers import Failure

UNFINISHED: Stamp = (0, -1, 0, 0)  # the stamp of a container whose parts are still being read


class Outcome(Enum):
    ADDED = auto()
    UPDATED = auto()
    MOVED = auto()
    REMOVED = auto()
    SKIPPED = auto()


Result = list[tuple[Outcome, Entry]]


def commit_reading(writer: Writer, change: Change, job: Job, reading: Reading | Failure) -> Result:
    """Of a file, or of one part of it."""
    files, part = writer.transaction.files, job.part
    if not (files.get(change.path) is not None if part else _still_holds(writer, change)):
        return []
    entry = Entry(change.path, part.name if part else "", change.stamp, b"", None)
    if part:
        entry = entry._replace(member=part.file_name)
    if isinstance(reading, Failure):
        return _fail(writer, entry, job, reading.reason)
    entry, found = entry._replace(digest=reading.digest), reading.found
    if found is None:
        return _keep(writer, change, reading.attribute_tags)
    if isinstance(found, Extract):
        return _replace(writer, entry, found, reading.attribute_tags)
    current = files.get(change.path)
    result = [] if current is None or current.is_container else _discard(writer, current)
    files.put(entry._replace(stamp=UNFINISHED))
    return result


def commit_oddity(writer: Writer, change: Change) -> Result:
    """Of something that is no file to read, such as a broken link."""
    if not _still_holds(writer, change):
        return []
    entry = Entry(change.path, "", change.stamp, b"", None, change.reason)
    removed = _discard(writer, writer.transaction.files.get(change.path))
    writer.transaction.files.put(entry)
    return [*removed, (Outcome.SKIPPED, entry)]


def commit_labels(writer: Writer, path: bytes, part: Part) -> Result:
    entry = writer.transaction.files.get(path, part.name)
    if entry and entry.document is not None:
        record = writer.transaction.documents[entry.document]
        writer.update(entry.document, record._replace(attribute_tags=clean_tags(part.tags)))
    return []


def finish_container(writer: Writer, change: Change, rules: int) -> Result:
    """It is opened again when the first of its failed parts is due."""
    files = writer.transaction.files
    if (entry := files.get(change.path)) and entry.is_container:
        retries = [part.retry for part in files.parts(change.path) if part.retry]
        retry = min(retries, key=lambda retry: retry.due, default=None)
        reader = reader_version("")
        files.put(entry._replace(stamp=change.stamp, reader=reader, rules=rules, retry=retry))
    return []


def commit_absence(writer: Writer, entry: Entry) -> Result:
    """Does nothing if the entry has been moved or replaced since it was found missing."""
    if not entry.part and os.path.lexists(entry.path):  # so the scan passed over it
        return commit_exclusion(writer, entry)
    is_current = writer.transaction.files.get(entry.path, entry.part) == entry
    return _discard(writer, entry) if is_current else []


def commit_exclusion(writer: Writer, entry: Entry) -> Result:
    """Of what is ignored or forgotten. Its text must not wait for the daily purge."""
    is_current = writer.transaction.files.get(entry.path, entry.part) == entry
    removed = _discard(writer, entry) if is_current else []
    if removed:
        writer.transaction.meta[MUST_PURGE] = True
    return removed


def _still_holds(writer: Writer, change: Change) -> bool:
    """Another writer may have read the file later, or forgotten its folder, since the scan."""
    if root_of(change.path, writer.transaction.facts.folders) is None:
        return False
    current = writer.transaction.files.get(change.path)
    return current == change.before or stamp_now(change.path) == change.stamp


def _fail(writer: Writer, entry: Entry, job: Job, reason: Reason) -> Result:
    if stamp_now(entry.path) != entry.stamp:
        return []  # it was moved or written to meanwhile, and will be read again
    if reason.cause is Cause.CHANGED and not entry.part:
        raise LisdError(
            f"a worker does not see {os.fsdecode(entry.path)} as this machine does. "
            "Every machine of a cluster needs the indexed folders at the same path."
        )
    before = writer.transaction.files.get(entry.path, entry.part)
    if job.part:
        digest = job.part.digest
    elif before and before.stamp[:3] == entry.stamp[:3]:
        digest = before.digest
    else:
        digest = xxh3_128_digest(repr(entry.stamp[:3]).encode())  # which a rename leaves alone
    if before and before.digest != digest:
        before = None
    retry = next_retry(before.retry if before else None) if reason.cause.may_pass else None
    if retry and before and not before.is_left_out:  # what an earlier reading gave still holds
        writer.transaction.files.put(before._replace(stamp=entry.stamp, retry=retry))
        return []
    return _replace(writer, entry._replace(digest=digest, retry=retry), textless(job, reason), ())


def _discard(writer: Writer, entry: Entry | None) -> Result:
    if entry is None:
        return []
    files = writer.transaction.files
    files.delete(entry)
    note_removal(writer)
    if entry.document is not None:
        writer.remove(entry.document)
        note_departure(writer, entry)
        return [(Outcome.REMOVED, entry)]
    parts = files.parts(entry.path) if entry.is_container else []
    return [outcome for part in parts for outcome in _discard(writer, part)]


def note_removal(writer: Writer) -> None:
    meta = writer.transaction.meta
    if not meta[REMOVED_SINCE]:
        meta[REMOVED_SINCE] = time.time()


def _replace(
    writer: Writer, entry: Entry, found: Extract, attribute_tags: tuple[str, ...]
) -> Result:
    transaction = writer.transaction
    before = transaction.files.get(entry.path, entry.part)
    marks = transaction.marks.live(entry.place) if transaction.marks else None
    if before and before.document is not None and marks and marks.is_deletion():
        # Most likely an edit, so its tags stay visible until identity is settled.
        marks = transaction.documents[before.document].marks
    replaced = _discard(writer, before)
    record = Document(
        entry.path,
        entry.part,
        entry.digest,
        found.title,
        found.author,
        found.date or _day(entry.stamp),
        found.date_source,
        found.type,
        found.analysis.language,
        found.tags,
        attribute_tags,
        found.fields,
    )
    document = writer.add(record, found.analysis, found.text)
    if marks and not marks.is_empty():
        writer.update(document, record.marked(marks))
    kind = found.type if found.reason is None or found.reason.cause is Cause.ABRIDGED else ""
    entry = entry._replace(
        document=document,
        reason=found.reason,
        type=kind,
        reader=reader_version(kind),
        uid=found.uid,
        pictures=found.pictures,
        unread=found.unread,
    )
    transaction.files.put(entry)
    note_arrival(writer, entry)
    if entry.is_left_out:
        return [(Outcome.SKIPPED, entry)]
    return [
        (
            Outcome.UPDATED if replaced and not (before and before.is_left_out) else Outcome.ADDED,
            entry,
        )
    ]


def _keep(writer: Writer, change: Change, attribute_tags: tuple[str, ...]) -> Result:
    """The store has this content already, at this path or at the one it was moved from."""
    files, known = writer.transaction.files, change.origin or change.before
    if known is None or files.get(known.path) != known:
        return []
    moved = known.path != change.path
    result = _discard(writer, files.get(change.path)) if moved else []
    if moved:
        note_removal(writer)  # of the old name
    for old in (known, *(files.parts(known.path) if known.is_container else ())):
        new = old._replace(path=change.path, stamp=change.stamp)
        files.delete(old)
        files.put(new)
        if old.document is not None:
            _relocate(writer, old.document, new, attribute_tags)
            note_departure(writer, old)
            note_arrival(writer, new)
            result += [(Outcome.MOVED, new)] if moved else []
    return result


def _relocate(writer: Writer, document: int, entry: Entry, attribute_tags: tuple[str, ...]) -> None:
    old = writer.transaction.documents[document]
    record = old.marked(Marks(old.place))._replace(path=entry.path)
    if not entry.part:
        record = record._replace(attribute_tags=attribute_tags)
    if not record.date_source:
        record = record._replace(date=_day(entry.stamp))
    if record.title == (implied_title(old.path, entry.member, old.type) or None):
        record = record._replace(title=implied_title(entry.path, entry.member, old.type))
    if (name := searched_name(entry.path, entry.member)) != searched_name(old.path, entry.member):
        writer.rename(document, name)
    writer.update(document, record.marked(old.marks))


def _day(stamp: Stamp) -> str:
    seconds = min(max(stamp[2] // 10**9, 0), 2**37)  # file times can be anything
    return datetime.date.fromtimestamp(seconds).isoformat().replace("-", "/")
