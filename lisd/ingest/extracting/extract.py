"""The part of indexing that needs no store. It runs in worker processes."""

import os
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from io import BufferedReader
from typing import NamedTuple

from xxhash import xxh3_128, xxh3_128_digest

from lisd.ingest.extracting.abridging import analysed
from lisd.ingest.extracting.analysis import Analysis, file_name
from lisd.ingest.extracting.naming import implied_title, searched_name
from lisd.model.reasons import Cause, Reason, UnreadableError
from lisd.model.tags import clean_tags
from lisd.model.values import FieldValue
from lisd.readers.amounts import amounts
from lisd.readers.content import Content, Part
from lisd.readers.dating import stated_date, with_name
from lisd.readers.files import attribute_tags, read_ahead, read_file, read_part
from lisd.readers.kinds import extension_of
from lisd.readers.mail.labels import maildir_tags
from lisd.readers.original import Spare
from lisd.store.texts import PackedText, pack_text
from lisd.workers import LocalWorkers

_SAMPLE = 1 << 18  # bytes at each end of a file that cannot be read, by which it is known


class Job(NamedTuple):
    path: bytes
    size: int
    modified: int  # as the scan saw it
    known_digest: bytes = b""  # content that the store holds already
    part: Part | None = None
    recognised: dict[str, str] | None = None  # what OCR has read of this content
    spare_cores: int = 0  # that it may use besides its own


class Extract(NamedTuple):
    """A document, ready to be stored."""

    title: str
    author: str
    date: str  # as 2024/03/15, or empty
    date_source: str
    type: str
    tags: tuple[str, ...]
    fields: tuple[FieldValue, ...]
    uid: bytes
    pictures: tuple[str, ...]
    unread: tuple[str, ...]
    reason: Reason | None  # why it has no text, or not all
    analysis: Analysis
    text: PackedText


class Reading(NamedTuple):
    digest: bytes
    attribute_tags: tuple[str, ...]
    found: Extract | list[Part] | None  # a document, a container, or the known content


def read(job: Job) -> Generator[None, None, Reading]:
    """In steps, for `run_each`. What can never be read is a document without text."""
    path, part, recognised = job.path, job.part, job.recognised or {}
    if job.size and not part:
        read_ahead(path)
    yield
    if not (part or _is_as_scanned(job)):
        raise UnreadableError("not the file that the scan saw", Cause.CHANGED)
    tags = clean_tags(part.tags if part else attribute_tags(path) + maildir_tags(path))
    if job.known_digest and job.known_digest == _digest(path):
        return Reading(job.known_digest, tags, None)
    try:
        digest, found = (part.digest, read_part(path, part, recognised)) if part else _read(job)
    except UnreadableError as error:
        if error.cause.may_pass or error.cause is Cause.DENIED:
            raise
        digest = part.digest if part else _sampled_digest(path, job.size)
        return Reading(digest, tags, textless(job, error.reason))
    yield
    return Reading(digest, tags, _extract(job, found) if isinstance(found, Content) else found)


def _read(job: Job) -> tuple[bytes, Content | list[Part]]:
    if not job.spare_cores:
        return read_file(job.path, job.recognised or {})
    with LocalWorkers(job.spare_cores) as helpers:  # no process starts before it has a task
        return read_file(job.path, job.recognised or {}, Spare(helpers, job.spare_cores))


def textless(job: Job, reason: Reason) -> Extract:
    """It can still be found by its name, and tagged."""
    name = job.part.file_name if job.part else file_name(job.path)
    return _extract(job, Content("", extension_of(name) or "file"))._replace(reason=reason)


def _extract(job: Job, content: Content) -> Extract:
    member = job.part.file_name if job.part else ""
    if not content.title and (title := implied_title(job.path, member, content.type)):
        content = replace(content, title=title)
    content, analysis, reason = analysed(content, searched_name(job.path, member))
    date, source = with_name(*stated_date(content), member if job.part else file_name(job.path))
    size = FieldValue("size", float(job.size), "file")
    return Extract(
        content.title,
        content.author,
        date.isoformat().replace("-", "/") if date else "",
        source or ("metadata" if date else ""),
        content.type,
        clean_tags(content.tags),
        (*content.fields, *amounts(content.text, content.outline), size),
        xxh3_128_digest(content.uid.encode(errors="replace")) if content.uid else b"",
        (*(job.recognised or ()), *content.pictures),
        content.pictures,
        reason or _lack(content, bool(job.recognised)),
        analysis,
        pack_text(content.text, content.outline, content.aside),
    )


def _lack(content: Content, is_recognised: bool) -> Reason | None:
    if (content.pictures or is_recognised) and not content.text.strip():
        why = "no text without OCR" if content.pictures else "a picture without text"
        return Reason(Cause.NO_TEXT, why)
    if content.pictures and content.type == "pdf":
        return Reason(Cause.ABRIDGED, "some of its pages have no text without OCR")
    return None


def _is_as_scanned(job: Job) -> bool:
    """A file that keeps growing, such as a log, must still be read some time."""
    try:
        status = os.stat(job.path)
    except OSError:
        return False
    return status.st_mtime_ns == job.modified or status.st_size > job.size


def _digest(path: bytes) -> bytes:
    """That of an unreadable file matches nothing, so that the reader names the cause."""
    digest = xxh3_128()
    with suppress(OSError), _opened(path) as file:
        while block := file.read(1 << 20):
            digest.update(block)
        return digest.digest()
    return b""


def _sampled_digest(path: bytes, size: int) -> bytes:
    """Hashing every video whole would take longer than reading all documents."""
    with _opened(path) as file:
        start = file.read(_SAMPLE)
        file.seek(max(size - _SAMPLE, _SAMPLE))
        return xxh3_128_digest(start + file.read(_SAMPLE), seed=size if size > 2 * _SAMPLE else 0)


def _opened(path: bytes) -> BufferedReader:
    return open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb")
