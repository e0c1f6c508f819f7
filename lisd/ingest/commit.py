# mypyc: compile
"""Putting what was read, and what has gone, into the store."""

import datetime
import os
from enum import Enum, auto

from lisd.ingest.analysis import file_name
from lisd.ingest.extract import NOT_AS_SCANNED, Extract, Reading
from lisd.ingest.identity import Departures, bequeath, inherit
from lisd.ingest.plan import Change
from lisd.ingest.scan import root_of, stamp_now
from lisd.ingest.writer import Writer
from lisd.model.errors import LisdError
from lisd.readers.content import Part
from lisd.store.documents import Document, Entry, Stamp
from lisd.workers import Failure

UNFINISHED: Stamp = (0, -1, 0, 0)  # the stamp of a mailbox whose messages are still being read


class Outcome(Enum):
    ADDED = auto()
    UPDATED = auto()
    MOVED = auto()
    REMOVED = auto()
    SKIPPED = auto()


Result = list[tuple[Outcome, Entry]]


def commit_file(
    writer: Writer, change: Change, reading: Reading | Failure, departures: Departures
) -> Result:
    current = writer.transaction.files.get(change.path)
    if not _still_holds(writer, change, current):
        return []
    if isinstance(reading, Failure):
        if not (change.reason or _is_current(change)):
            return []  # it was moved or written to meanwhile, and will be read again
        if reading.reason == NOT_AS_SCANNED:
            raise LisdError(
                f"a worker does not see {os.fsdecode(change.path)} as this machine does. "
                "Every machine of a cluster needs the indexed folders at the same path."
            )
        return _skip(writer, Entry(change.path, "", change.stamp, b"", None, reading.reason))
    entry = Entry(change.path, "", change.stamp, reading.digest, None)
    if reading.found is None:
        return _keep(writer, change, entry, reading)
    if isinstance(reading.found, Extract):
        return _replace(writer, change, entry, reading, departures)
    result = [] if current is None or current.document is None else _discard(writer, current)
    writer.transaction.files.put(entry._replace(stamp=UNFINISHED))
    return result


def commit_message(
    writer: Writer, change: Change, span: Part, reading: Reading | Failure
) -> Result:
    if writer.transaction.files.get(change.path) is None:
        return []
    entry = Entry(change.path, span.name, change.stamp, span.digest, None)
    if isinstance(reading, Failure):
        if not _is_current(change):
            return []  # the mailbox was rewritten meanwhile, and will be read again
        return _skip(writer, entry._replace(reason=reading.reason))
    return _replace(writer, Change(change.path, change.stamp, None), entry, reading, Departures())


def finish_mailbox(writer: Writer, change: Change) -> Result:
    if entry := writer.transaction.files.get(change.path):
        writer.transaction.files.put(entry._replace(stamp=change.stamp))
    return []


def commit_absence(writer: Writer, entry: Entry) -> Result:
    """Does nothing if the entry has been moved or replaced since it was found missing."""
    if writer.transaction.files.get(entry.path, entry.part) != entry:
        return []
    bequeath(writer, entry)
    return _discard(writer, entry)


def _still_holds(writer: Writer, change: Change, current: Entry | None) -> bool:
    """Another writer may have read the file later, or forgotten its folder, since the scan."""
    if root_of(change.path, writer.transaction.facts.folders) is None:
        return False
    return current == change.before or _is_current(change)


def _is_current(change: Change) -> bool:
    return stamp_now(change.path) == change.stamp


def _discard(writer: Writer, entry: Entry | None) -> Result:
    if entry is None:
        return []
    files = writer.transaction.files
    files.delete(entry)
    if entry.document is not None:
        writer.remove(entry.document)
        return [(Outcome.REMOVED, entry)]
    messages = [] if entry.part else files.messages(entry.path)
    return [outcome for message in messages for outcome in _discard(writer, message)]


def _skip(writer: Writer, entry: Entry) -> Result:
    removed = _discard(writer, writer.transaction.files.get(entry.path, entry.part))
    writer.transaction.files.put(entry)
    return [*removed, (Outcome.SKIPPED, entry)]


def _replace(
    writer: Writer, change: Change, entry: Entry, reading: Reading, departures: Departures
) -> Result:
    transaction, found = writer.transaction, reading.found
    assert isinstance(found, Extract)
    replaced = _discard(writer, transaction.files.get(entry.path, entry.part))
    sequence = writer.lexicon.identify(found.analysis.language, found.analysis.spellings)
    origin = change.origin if change.origin and change.origin.digest == entry.digest else None
    if not (origin or replaced):
        origin = departures.origin(transaction, entry, sequence)
    marks = inherit(writer, entry.place, origin and origin.place, change.displaced)
    record = Document(
        entry.path,
        entry.part,
        entry.digest,
        found.title,
        found.author,
        found.date or _day(entry.stamp),
        found.date_source or ("metadata" if found.date else ""),
        found.type,
        found.analysis.language,
        found.tags,
        reading.attribute_tags,
        found.fields,
        marks.tags,
        marks.automatic,
    )
    entry = entry._replace(document=writer.add(record, found.analysis, found.text))
    transaction.files.put(entry)
    return [(Outcome.UPDATED if replaced else Outcome.ADDED, entry)]


def _keep(writer: Writer, change: Change, entry: Entry, reading: Reading) -> Result:
    """The store has this content already, at this path or at the one it was moved from."""
    files, known = writer.transaction.files, change.known()
    if known is None or files.get(known.path) != known:
        return []
    moved = known.path != entry.path
    result = _discard(writer, files.get(entry.path)) if moved else []
    messages = files.messages(known.path) if moved and known.document is None else []
    for old in (known, *messages):
        new = old._replace(path=entry.path, stamp=entry.stamp)
        files.delete(old)
        if old.document is not None:
            tags = () if old.part else reading.attribute_tags
            _relocate(writer, old.document, new, tags, change.displaced)
            result += [(Outcome.MOVED, new)] if moved else []
        files.put(new)
    return result


def _relocate(
    writer: Writer, document: int, entry: Entry, attribute_tags: tuple[str, ...], displaced: bool
) -> None:
    old = writer.transaction.documents[document]
    date = old.date if old.date_source else _day(entry.stamp)
    record = old._replace(path=entry.path, date=date, attribute_tags=attribute_tags)
    if old.path != entry.path:
        record = record.marked(inherit(writer, record.place, old.place, displaced))
    if (name := file_name(entry.path)) != file_name(old.path):
        writer.rename(document, name)
    writer.update(document, record)


def _day(stamp: Stamp) -> str:
    seconds = min(max(stamp[2] // 10**9, 0), 2**37)  # file times can be anything
    return datetime.date.fromtimestamp(seconds).isoformat().replace("-", "/")
