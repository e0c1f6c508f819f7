"""What the store holds, about one file and as a whole."""

import os
from dataclasses import dataclass

from lisd.ingest import keyterms
from lisd.ingest.describe import Describer
from lisd.ingest.scan import scanner
from lisd.model.errors import NotIndexedError
from lisd.model.tags import distinct
from lisd.query.language.syntax import Node, Value, to_text
from lisd.query.locate import AnyPath, address, canonical, locate
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.terms import Terms
from lisd.store.attributes import attribute_term
from lisd.store.columns import PENDING
from lisd.store.documents import Entry
from lisd.store.locks import daemon_runs
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store
from lisd.store.texts import decompress_text

COMPILED = not keyterms.__file__.endswith(".py")


@dataclass(frozen=True, slots=True)
class Problem:
    path: str
    part: str
    reason: str


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    path: str
    part: str
    indexed: bool
    reason: str | None  # why it is not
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
    messages: int | None = None  # if the file is a mailbox

    def origin(self, tag: str) -> str:
        """A note on one of its tags; empty for one that the user gave through lisd."""
        if tag in self.file_tags:
            return "in the file"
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


def problem(entry: Entry) -> Problem:
    return Problem(os.fsdecode(entry.path), entry.part, entry.reason)


def status(store: Store) -> Status:
    with store.read() as snapshot:
        looker, concepts = scanner(store, snapshot), snapshot.lattice.counts().concepts
        folders = tuple(snapshot.facts.folder_names())
        documents, pending = len(snapshot.everything), len(snapshot.columns.get(PENDING))
        skipped = tuple(map(problem, snapshot.files.skipped()))
    absent = tuple(Problem(os.fsdecode(root), "", why) for root, why in looker.absent().items())
    daemon = daemon_runs(store.folder)
    return Status(
        str(store.folder), folders, documents, concepts, pending, daemon, COMPILED, skipped, absent
    )


def why_unknown(store: Store, snapshot: Snapshot, file: AnyPath) -> str:
    """For a path of which the store has no entry."""
    path = canonical(file)
    folder = path
    while (folder := os.path.dirname(folder)) != b"/":
        if (entry := snapshot.files.get(folder)) and entry.reason:
            return f"{os.fsdecode(folder)}: {entry.reason}"
    if not os.path.lexists(path):
        mailbox = "#" in os.fspath(file) and locate(snapshot.files, str(file).rpartition("#")[0])
        return "no such message" if mailbox else "no such file"
    is_dir = os.path.isdir(path)
    if exclusion := scanner(store, snapshot).exclusion(path, is_dir):
        return exclusion
    return (
        "a folder; the query `in:FOLDER` selects its documents"
        if is_dir
        else "not read yet; run `lisd index`"
    )


def require_entry(store: Store, snapshot: Snapshot, file: AnyPath) -> Entry:
    """That of a document or a mailbox."""
    entry = locate(snapshot.files, file)
    if entry is None or entry.reason:
        reason = entry.reason if entry else why_unknown(store, snapshot, file)
        raise NotIndexedError(f"{os.fspath(file)} is not indexed: {reason}")
    return entry


def require_document(store: Store, snapshot: Snapshot, file: AnyPath) -> int:
    document = require_entry(store, snapshot, file).document
    if document is None:
        raise NotIndexedError(f"{os.fspath(file)} is a mailbox. Name a message as FILE#PART.")
    return document


def show(store: Store, file: AnyPath) -> DocumentInfo:
    with store.read() as snapshot:
        entry = locate(snapshot.files, file)
        if entry is None:
            reason = why_unknown(store, snapshot, file)
            return DocumentInfo(os.fsdecode(canonical(file)), "", False, reason)
        path = os.fsdecode(entry.path)
        if entry.reason:
            return DocumentInfo(path, entry.part, False, entry.reason)
        if entry.document is None:
            return DocumentInfo(
                path, "", True, None, messages=len(snapshot.files.messages(entry.path))
            )
        record = snapshot.documents[entry.document]
        description, left_out = _description(snapshot, entry.document)
        return DocumentInfo(
            *(path, entry.part, True, None, description, left_out),
            pending=entry.document in snapshot.columns.get(PENDING),
            tags=distinct(record.user_tags + record.automatic_tags),
            file_tags=distinct(record.content_tags + record.attribute_tags),
            automatic_tags=record.automatic_tags,
            title=record.title,
            author=record.author,
            date=record.date.replace("/", "-"),
            type=record.type,
            language=record.language,
        )


def _description(snapshot: Snapshot, document: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The attributes in the lattice, the weightiest first, and those left out of it."""
    describer, name = Describer(snapshot), Terms(snapshot).name
    wanted, stored = describer.key_terms_of(document), snapshot.lattice.description(document)
    places = {attribute: place for place, attribute in enumerate(wanted)}
    described = [name(a) for a in sorted(stored, key=lambda a: places.get(a, len(places)))]
    tags = {value.value.casefold() for value in described if value.field == "tag"}
    left_out = [Value("tag", t) for t in describer.tags_of(document) if t.casefold() not in tags]
    room = len(wanted) - sum(attribute_term(attribute) is not None for attribute in stored)
    left_out += [name(attribute) for attribute in wanted if attribute not in stored][: max(room, 0)]
    return tuple(map(to_text, described)), tuple(map(to_text, left_out))


def text(store: Store, file: AnyPath, limit: int | None) -> str:
    with store.read() as snapshot:
        blocks = snapshot.documents.text_blocks(require_document(store, snapshot, file))
        parts, length = [], 0
        for part in map(decompress_text, blocks):
            parts.append(part)
            length += len(part)
            if limit is not None and length >= limit:
                break
    return "".join(parts)[:limit]


def descriptions(store: Store, node: Node) -> dict[str, list[str]]:
    """Of a query's hits, by address."""
    with store.read() as snapshot:
        evaluator, lattice = Evaluator(snapshot), snapshot.lattice
        rows = {d: lattice.description(d) for d in evaluator.documents(node) & lattice.described()}
        attributes = {attribute for row in rows.values() for attribute in row}
        names = {attribute: to_text(evaluator.terms.name(attribute)) for attribute in attributes}
        return {address(snapshot.documents[d]): [names[a] for a in row] for d, row in rows.items()}
