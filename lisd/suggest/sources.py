"""From a file, in the store or anywhere else, to the subjects in it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from lisd.model.errors import LisdError
from lisd.model.tags import clean_tag
from lisd.query.locate import canonical, documents_of, locate
from lisd.store.documents import Entry
from lisd.suggest.corpus import Corpus
from lisd.suggest.subject import Subject, stored_subject, text_subject
from lisd.text.languages import detect

if TYPE_CHECKING:
    from lisd.readers.content import Content


class Source(NamedTuple):
    path: str
    part: str
    subject: Subject


def stored_source(corpus: Corpus, document: int) -> Source:
    record = corpus.snapshot.documents[document]
    return Source(os.fsdecode(record.path), record.part, stored_subject(corpus, document))


def content_subject(corpus: Corpus, content: "Content", tags: tuple[str, ...] = ()) -> Subject:
    subject = text_subject(corpus, content.text, content.title, detect(content.text))
    return replace(subject, tags=tuple(filter(None, map(clean_tag, content.tags + tags))))


def sources(corpus: Corpus, file: str | os.PathLike[str]) -> Iterator[Source]:
    """One for a document, and one for each message of a mailbox, as the file is now."""
    files = corpus.snapshot.files
    entry = locate(files, file)
    if entry and not entry.reason and (entry.part or _is_current(entry)):
        return (stored_source(corpus, document) for document in documents_of(files, entry))
    return _read(corpus, file, entry)


def _is_current(entry: Entry) -> bool:
    """Of a file that cannot be seen, the store has the latest that is known."""
    try:
        status = os.stat(entry.path)
    except OSError:
        return True
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) == entry.stamp[1:]


def _read(corpus: Corpus, file: str | os.PathLike[str], entry: Entry | None) -> Iterator[Source]:
    from lisd.model.reasons import UnreadableError
    from lisd.readers.content import Content
    from lisd.readers.files import attribute_tags, read_file, read_part

    try:
        path = entry.path if entry else canonical(file)
        found = read_file(path)[1]
        if isinstance(found, Content):
            subject = content_subject(corpus, found, attribute_tags(path))
            yield _succeeding(corpus, path, "", subject)
        else:
            for span in found:
                subject = content_subject(corpus, read_part(path, span))
                yield _succeeding(corpus, path, span.name, subject)
    except (UnreadableError, ValueError) as error:  # no path has a NUL or a lone surrogate
        raise LisdError(f"cannot read {os.fspath(file)}: {error}") from error


def _succeeding(corpus: Corpus, path: bytes, part: str, subject: Subject) -> Source:
    """An edited file keeps its marks, and its earlier text is no evidence."""
    snapshot = corpus.snapshot
    entry = snapshot.files.get(path, part)
    if entry and entry.document is not None:
        marks = snapshot.marks.get(snapshot.documents[entry.document].place)
        tags = subject.tags + marks.tags + marks.automatic
        subject = replace(subject, document=entry.document, tags=tags, rejected=marks.rejected)
    return Source(os.fsdecode(path), part, subject)
