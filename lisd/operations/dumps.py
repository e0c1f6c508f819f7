"""Tags and their rules as lines of JSON, to keep or to carry to another library."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import eq
from typing import Any, NamedTuple

from lisd.ingest.marking import edit_entry, edit_place
from lisd.ingest.queue import describe_soon
from lisd.ingest.scanning.scan import root_of
from lisd.ingest.writer import Writer, write, write_each
from lisd.model.addresses import address_of
from lisd.model.errors import LisdError
from lisd.model.marks import Marks, Place, State, joined
from lisd.model.tags import distinct, require_tag, without
from lisd.operations.rules import ABOUT_TAGS, Statement, state
from lisd.operations.selecting import prepare
from lisd.operations.standing import listed_rule
from lisd.query.locate import canonical, locate
from lisd.store.columns import AUTOMATIC, TAGGED
from lisd.store.events import MANUAL, RULE, said_of, said_record
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store


@dataclass(frozen=True, slots=True)
class Restored:
    tagged: int  # lines whose document was found
    waiting: tuple[str, ...]  # the other paths, whose tags apply when they are indexed
    rules: int = 0  # lines with a rule or a manual tag


class _Line(NamedTuple):
    marks: Marks
    relative: bytes
    is_waiting: bool  # its document was missing, so whatever is at its path is another


def dump(store: Store, rules: bool) -> Iterator[str]:
    with store.read() as snapshot:
        roots = snapshot.facts.folders
        live = [marks for marks in snapshot.marks if marks.is_live and not marks.is_empty()]
        facts = sorted(fact for fact in snapshot.facts if rules and fact[0] in ABOUT_TAGS)
    yield from (json.dumps(_rule_record(fact)) for fact in facts)
    for marks in sorted(live, key=lambda marks: marks.place):
        path, part, digest = marks.place
        root = root_of(path, roots)
        optional = {
            "part": part,
            **said_record(marks.said),
            "hash": digest.hex(),
            "relative": root and os.fsdecode(os.path.relpath(path, root)),
            "waiting": marks.trail.state is State.VACATED,
        }
        line = {"path": os.fsdecode(path), "tags": marks.tags}
        yield json.dumps(line | {key: value for key, value in optional.items() if value})


def _rule_record(fact: Statement) -> dict[str, object]:
    if fact[0] == MANUAL:
        return {"tag": fact[1], "manual": True}
    return {"tag" if fact[0] == RULE else "query": fact[1], "implies": fact[2]}


def restore(store: Store, lines: Iterable[str]) -> Restored:
    """Nothing is restored unless every line is sound."""
    parsed = [_parse(line, number) for number, line in enumerate(lines, 1) if line.strip()]
    rows = [row for row in parsed if isinstance(row, _Line)]
    rules = [row for row in parsed if not isinstance(row, _Line)]
    prepare(store)
    if rules:
        write(store, lambda writer: state(writer, *rules))
    with store.read() as snapshot:
        finder = _Finder(snapshot)
        found = [(row, finder.place(row)) for row in rows]
    # A document's earlier place may have a line too, with tags that were removed since.
    removed = {place: row.marks.rejected for row, place in found if place and row.marks.rejected}
    steps = []
    for row, place in found:
        target = place or row.marks.place
        kept = row.marks._replace(tags=without(row.marks.tags, removed.get(target, ())))
        steps.append(partial(_add, line=row._replace(marks=kept._replace(place=target))))
    write_each(store, steps)
    with store.read() as snapshot:
        tagged = snapshot.columns.get(TAGGED) | snapshot.columns.get(AUTOMATIC)
    describe_soon(store, tagged)
    waiting = tuple(os.fsdecode(row.marks.place.path) for row, place in found if place is None)
    return Restored(len(found) - len(waiting), waiting, len(rules))


def _add(writer: Writer, line: _Line) -> None:
    def adding(old: Marks) -> Marks:
        return old.saying(joined(old.said, line.marks.said))

    place = line.marks.place
    entry = writer.transaction.files.get(*place.address)
    if entry and entry.place == place:
        edit_entry(writer, entry, adding)
    elif edit_place(writer, place, adding):
        marks = writer.transaction.marks.get(place)
        now = State.VACATED if line.is_waiting or entry else State.CURRENT
        writer.record(marks._replace(trail=marks.trail._replace(state=now, given=True)))


def _parse(line: str, number: int) -> _Line | Statement:
    form = '{"path": "…", "tags": ["…"]}'
    try:
        row = json.loads(line)
        if "path" not in row and ("implies" in row or "manual" in row):
            form = '{"tag": "…", "implies": "…"}'
            return _rule_line(row)
        return _file_line(row)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, LisdError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise LisdError(
            f"line {number} is not like {form}: {cause}. Nothing was restored."
        ) from error


def _rule_line(row: dict[str, Any]) -> Statement:
    if "query" in row:
        return listed_rule(row["query"], row["implies"])
    if row.get("manual") is True and "implies" not in row:
        return MANUAL, require_tag(row["tag"])
    return RULE, require_tag(row["tag"]), require_tag(row["implies"])


def _file_line(row: dict[str, Any]) -> _Line:
    texts = [row["path"], *(row.get(key) or "" for key in ("part", "hash", "relative"))]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("paths must be strings")
    *lists, fields = said_of(row | {"tags": row["tags"]})
    path, part, digest, relative = texts
    if not path or len(digest) not in (0, 32):
        raise ValueError("the path is empty, or the hash does not have 32 digits")
    part.encode()  # refuses half a surrogate pair
    place = Place(canonical(path), part, bytes.fromhex(digest))
    tags, automatic, rejected = (distinct(map(require_tag, names)) for names in lists)
    marks = Marks(place, tags, automatic, rejected, fields)
    return _Line(marks, os.fsencode(relative), bool(row.get("waiting")))


class _Finder:
    """Finds a dumped document: at its path, at its place in a folder that moved, or by content."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._by_content: dict[bytes, list[Place]] = defaultdict(list)

    def place(self, line: _Line) -> Place | None:
        dumped, relative = line.marks.place, line.relative
        if (here := self._at(dumped.path, dumped.part)) and dumped.digest in (b"", here.digest):
            return here
        roots = self._snapshot.facts.folders if relative else []
        moved = [p for root in roots if (p := self._at(os.path.join(root, relative), dumped.part))]
        if same := [place for place in moved if place.digest == dumped.digest]:
            return same[0]
        if copies := self._with_content(dumped.digest) if dumped.digest else []:
            return max(copies, key=partial(_likeness, dumped))
        if line.is_waiting:
            return None
        return here or (moved[0] if len(moved) == 1 and not root_of(dumped.path, roots) else None)

    def _at(self, path: bytes, part: str) -> Place | None:
        entry = locate(self._snapshot.files, address_of(os.fsdecode(path), part))
        if entry is None or entry.document is None:
            return None
        return entry.place

    def _with_content(self, digest: bytes) -> list[Place]:
        if not self._by_content:
            for _, record in self._snapshot.documents:
                self._by_content[record.digest].append(record.place)
        return self._by_content.get(digest, [])


def _likeness(one: Place, other: Place) -> int:
    """How many names two paths share, counted from their ends."""
    return sum(map(eq, reversed(one.path.split(b"/")), reversed(other.path.split(b"/"))))
