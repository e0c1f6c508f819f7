"""The part of indexing that needs no store. It runs in worker processes."""

import os
from collections.abc import Generator
from contextlib import suppress
from typing import NamedTuple

from xxhash import xxh3_128

from lisd.ingest.analysis import Analysis, analysis_of, file_name
from lisd.model.reasons import UnreadableError
from lisd.model.tags import clean_tag, distinct
from lisd.model.values import FieldValue
from lisd.readers.content import Content, Part
from lisd.readers.files import attribute_tags, read_ahead, read_file, read_part
from lisd.store.texts import PackedText, pack_text

NOT_AS_SCANNED = "not the file that the scan saw"


class Job(NamedTuple):
    path: bytes
    size: int
    modified: int  # as the scan saw it
    known_digest: bytes = b""  # content that the store holds already
    span: Part | None = None


class Extract(NamedTuple):
    title: str
    author: str
    date: str  # as 2024/03/15, or empty
    date_source: str
    type: str
    tags: tuple[str, ...]
    fields: tuple[FieldValue, ...]
    analysis: Analysis
    text: PackedText


class Reading(NamedTuple):
    digest: bytes
    attribute_tags: tuple[str, ...]
    found: Extract | list[Part] | None  # a document, a mailbox, or the known content


def read(job: Job) -> Generator[None, None, Reading]:
    """In steps, for `run_each`."""
    if job.size and not job.span:
        read_ahead(job.path)
    yield
    digest, tags, found = _load(job)
    if not isinstance(found, Content):
        return Reading(digest, tags, found)
    yield
    return Reading(digest, tags, _extract(found, job.path))


def _load(job: Job) -> tuple[bytes, tuple[str, ...], Content | list[Part] | None]:
    if job.span:
        return job.span.digest, (), read_part(job.path, job.span)
    if not _is_as_scanned(job):
        raise UnreadableError(NOT_AS_SCANNED)
    tags = _cleaned(attribute_tags(job.path))
    if job.known_digest and job.known_digest == _digest(job.path):
        return job.known_digest, tags, None
    digest, found = read_file(job.path)
    return digest, tags, found


def _extract(content: Content, path: bytes) -> Extract:
    return Extract(
        content.title,
        content.author,
        content.date.isoformat().replace("-", "/") if content.date else "",
        content.date_source,
        content.type,
        _cleaned(content.tags),
        content.fields,
        analysis_of(content, file_name(path)),
        pack_text(content.text, content.outline, content.aside),
    )


def _cleaned(tags: tuple[str, ...]) -> tuple[str, ...]:
    return distinct(filter(None, map(clean_tag, tags))) if tags else ()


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
    with suppress(OSError), open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
        return digest.digest()
    return b""
