"""The part of indexing that needs no store. It runs in worker processes."""

import os
from collections.abc import Generator
from contextlib import suppress
from typing import NamedTuple

from xxhash import xxh3_128

from lisd.readers.content import Content, Span, UnreadableError
from lisd.readers.files import attribute_tags, read_ahead, read_file, read_span
from lisd.store.texts import compress_text
from lisd.tags import clean_tag, distinct
from lisd.text.languages import detect
from lisd.text.words import GAP, analyse

NEXT_SECTION = "\1 "  # like GAP, it stands for a separator of `lisd.store.sequences`

NOT_AS_SCANNED = "not the file that the scan saw"


class Job(NamedTuple):
    path: bytes
    size: int
    modified: int  # as the scan saw it
    known_digest: bytes = b""  # content that the store holds already
    span: Span | None = None


class Extract(NamedTuple):
    title: str
    author: str
    date: str  # as 2024/03/15, or empty
    type: str
    language: str
    tags: tuple[str, ...]
    spellings: bytes  # all sections, in UTF-8, with a space after each word
    text_blocks: list[bytes]


class Reading(NamedTuple):
    digest: bytes
    attribute_tags: tuple[str, ...]
    found: Extract | list[Span] | None  # a document, a mailbox, or the known content


def read(job: Job) -> Generator[None, None, Reading]:
    """In steps, for `run_each`."""
    if job.size and not job.span:
        read_ahead(job.path)
    yield
    digest, tags, found = _load(job)
    if not isinstance(found, Content):
        return Reading(digest, tags, found)
    text = found.text[: len(found.text) - found.aside]
    yield
    language = detect(text)
    yield
    return Reading(digest, tags, _extract(found, text, language, job.path))


def _load(job: Job) -> tuple[bytes, tuple[str, ...], Content | list[Span] | None]:
    if job.span:
        return job.span.digest, (), read_span(job.path, job.span)
    if not _is_as_scanned(job):
        raise UnreadableError(NOT_AS_SCANNED)
    tags = _cleaned(attribute_tags(job.path))
    if job.known_digest and job.known_digest == _digest(job.path):
        return job.known_digest, tags, None
    digest, found = read_file(job.path)
    return digest, tags, found


def _extract(content: Content, text: str, language: str, path: bytes) -> Extract:
    body, readings = analyse(text)
    if content.aside:
        readings += GAP + field_spellings(content.text[len(text) :])
    fields = map(field_spellings, (content.title, content.author, file_name(path)))
    return Extract(
        content.title,
        content.author,
        content.date.isoformat().replace("-", "/") if content.date else "",
        content.type,
        language,
        _cleaned(content.tags),
        NEXT_SECTION.join([body, *fields, readings]).encode(),
        compress_text(text),
    )


def file_name(path: bytes) -> str:
    return os.fsdecode(path.rpartition(b"/")[2])


def field_spellings(text: str) -> str:
    return text and "".join(analyse(text))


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
