"""What the store holds, about one file and as a whole."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from lisd.ingest.describing import keyterms
from lisd.ingest.describing.describe import Describer
from lisd.ingest.scanning.scan import absent_roots, known_roots, scanner
from lisd.model.errors import NotIndexedError
from lisd.model.reasons import Cause
from lisd.model.tags import distinct, without
from lisd.model.values import FieldValue
from lisd.operations.waiting import Waiting, waiting
from lisd.query.fields.standing import rule_tags
from lisd.query.language.syntax import Value, to_text
from lisd.query.locate import AnyPath, canonical, locate
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.terms import Terms
from lisd.store.columns import PENDING
from lisd.store.documents import Entry
from lisd.store.locks import daemon_runs
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store

COMPILED = not keyterms.__file__.endswith(".py")


@dataclass(frozen=True, slots=True)
class Problem:
    path: str
    part: str
    reason: str
    cause: Cause


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    path: str
    part: str
    indexed: bool
    reason: str | None  # why it is not, or not all of it
    description: tuple[str, ...] = ()  # its attributes in the lattice
    left_out: tuple[str, ...] = ()  # those for which the lattice has no room
    pending: bool = False  # its description is waiting to be made or renewed
    tags: tuple[str, ...] = ()
    file_tags: tuple[str, ...] = ()  # those of `tags` that the file itself carries
    automatic_tags: tuple[str, ...] = ()
    title: str = ""
    author: str = ""
    date: str = ""
    type: str = ""
    language: str = ""
    messages: int | None = None  # the documents in it, if it is a mailbox or an archive
    rule_tags: tuple[str, ...] = ()  # those of `tags` that only a standing rule gives
    fields: dict[str, list[str | float]] = field(default_factory=dict)  # dates as 2024-03-25
    sources: dict[str, str] = field(default_factory=dict)  # of the fields' values, and the date

    def origin(self, tag: str) -> str:
        """A note on one of its tags; empty for one that the user gave through lisd."""
        if tag in self.file_tags:
            return "in the file"
        if tag in self.rule_tags:
            return "by a rule"
        return "automatic" if tag in self.automatic_tags else ""


@dataclass(frozen=True, slots=True)
class Status:
    store: str
    folders: tuple[str, ...]
    documents: int
    concepts: int
    pending: int
    daemon: bool
    compiled: bool
    skipped: tuple[Problem, ...]
    unavailable: tuple[Problem, ...]
    abridged: tuple[Problem, ...]
    waiting: tuple[Waiting, ...]
    ocr: bool  # whether it is installed, and not turned off
    unread: int  # documents with pages or pictures that OCR has yet to read


def problem(entry: Entry) -> Problem:
    assert entry.reason
    return Problem(os.fsdecode(entry.path), entry.part, entry.reason.text, entry.reason.cause)


def unavailable(folders: dict[bytes, str]) -> tuple[Problem, ...]:
    return tuple(Problem(os.fsdecode(path), "", why, Cause.IO) for path, why in folders.items())


def status(store: Store) -> Status:
    from lisd.ingest.ocr_queue import is_ocr_on  # `lisd show` does without the write path

    with store.read() as snapshot:
        incomplete = list(snapshot.files.incomplete())
        problems = [problem(entry) for entry in incomplete if entry.reason]
        return Status(
            str(store.folder),
            tuple(snapshot.facts.folder_names()),
            len(snapshot.everything),
            snapshot.lattice.counts().concepts,
            len(snapshot.columns.get(PENDING)),
            daemon_runs(store.folder),
            COMPILED,
            tuple(one for one in problems if one.cause is not Cause.ABRIDGED),
            unavailable(absent_roots(known_roots(snapshot))),
            tuple(one for one in problems if one.cause is Cause.ABRIDGED),
            waiting(snapshot),
            is_ocr_on(store),
            sum(bool(entry.unread) for entry in incomplete),
        )


def why_unknown(store: Store, snapshot: Snapshot, file: AnyPath) -> str:
    """For a path of which the store has no entry."""
    path = canonical(file)
    folder = path
    while (folder := os.path.dirname(folder)) != b"/":
        if (entry := snapshot.files.get(folder)) and entry.reason:
            return f"{os.fsdecode(folder)}: {entry.reason.text}"
    if not os.path.lexists(path):
        container = "#" in os.fspath(file) and locate(snapshot.files, str(file).rpartition("#")[0])
        return "it has no such part" if container else "no such file"
    is_dir = os.path.isdir(path)
    if exclusion := scanner(store, snapshot).exclusion(path, is_dir):
        return exclusion
    return (
        "a folder; the query `in:FOLDER` selects its documents"
        if is_dir
        else "not read yet; run `lisd index`"
    )


def require_entry(store: Store, snapshot: Snapshot, file: AnyPath) -> Entry:
    """That of a document or a container."""
    entry = locate(snapshot.files, file)
    if entry is None or (entry.reason and entry.document is None):
        reason = entry.reason.text if entry and entry.reason else why_unknown(store, snapshot, file)
        raise NotIndexedError(f"{os.fspath(file)} is not indexed: {reason}")
    return entry


def require_document(store: Store, snapshot: Snapshot, file: AnyPath) -> int:
    document = require_entry(store, snapshot, file).document
    if document is None:
        raise NotIndexedError(f"{os.fspath(file)} holds several documents. Name one as FILE#PART.")
    return document


def show(store: Store, file: AnyPath) -> DocumentInfo:
    with store.read() as snapshot:
        entry = locate(snapshot.files, file)
        if entry is None:
            reason = why_unknown(store, snapshot, file)
            return DocumentInfo(os.fsdecode(canonical(file)), "", False, reason)
        path = os.fsdecode(entry.path)
        why = entry.reason.text if entry.reason else None
        if entry.is_container:
            return DocumentInfo(
                path, "", True, None, messages=len(snapshot.files.parts(entry.path))
            )
        if entry.document is None:
            return DocumentInfo(path, entry.part, False, why)
        record = snapshot.documents[entry.document]
        description, left_out = _description(snapshot, entry.document)
        by_rule = without(rule_tags(Evaluator(snapshot), entry.document), record.user_tags)
        return DocumentInfo(
            *(path, entry.part, not entry.is_left_out, why, description, left_out),
            pending=entry.document in snapshot.columns.get(PENDING),
            tags=distinct(record.user_tags + by_rule + record.automatic_tags),
            rule_tags=by_rule,
            file_tags=distinct(record.content_tags + record.attribute_tags),
            automatic_tags=record.automatic_tags,
            title=record.title,
            author=record.author,
            date=record.date.replace("/", "-"),
            type=record.type,
            language=record.language,
            fields=_fields(record.values),
            sources={"date": record.date_source or "file's time"}
            | {value.name: value.source for value in record.values},
        )


def _fields(values: Iterable[FieldValue]) -> dict[str, list[str | float]]:
    fields: dict[str, list[str | float]] = {}
    for name, value, _ in values:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        fields.setdefault(name, []).append(value if isinstance(value, int | float) else str(value))
    return fields


def _description(snapshot: Snapshot, document: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The attributes in the lattice, the weightiest first, and those left out of it."""
    describer, name = Describer(snapshot), Terms(snapshot).name
    wanted, stored = snapshot.key_terms.of(document).own(), snapshot.lattice.description(document)
    places = {attribute: place for place, attribute in enumerate(wanted)}
    described = [name(a) for a in sorted(stored, key=lambda a: places.get(a, len(places)))]
    tags = {value.value.casefold() for value in described if value.field == "tag"}
    left_out = [Value("tag", t) for t in describer.tags_of(document) if t.casefold() not in tags]
    left_out += [name(attribute) for attribute in wanted if attribute not in stored]
    return tuple(map(to_text, described)), tuple(map(to_text, left_out))


def text(store: Store, file: AnyPath, limit: int | None) -> str:
    with store.read() as snapshot:
        pieces = snapshot.documents.text(require_document(store, snapshot, file))
        parts, length = [], 0
        for part in pieces:
            parts.append(part)
            length += len(part)
            if limit is not None and length >= limit:
                break
    return "".join(parts)[:limit]
