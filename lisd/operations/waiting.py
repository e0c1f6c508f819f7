"""Marks whose document is missing: listing them, and attaching or dropping them by hand."""

import heapq
import os
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

from lisd.ingest.identity.likeness import SIMILAR, overlap
from lisd.ingest.identity.settling import trace_of, wording_of
from lisd.ingest.writer import Writer
from lisd.model.addresses import address_of
from lisd.model.errors import LisdError
from lisd.model.marks import Marks, State, joined, lineage_of
from lisd.model.signs import name_sign
from lisd.query.locate import AnyPath, address, canonical
from lisd.store.documents import Entry
from lisd.store.snapshot import Snapshot

_MOST_SOUGHT = 100  # the latest waiting marks, for which a successor is sought
_RECENT = 200  # files, among which it is sought when nothing else points to one


@dataclass(frozen=True, slots=True)
class Waiting:
    id: str  # tells apart those that wait at one path
    path: str  # where the document was last seen
    part: str
    tags: tuple[str, ...]
    fields: dict[str, tuple[str, ...]]
    successor: str | None  # the document that it most likely is now


def waiting_marks(snapshot: Snapshot) -> list[Marks]:
    """The latest first. A deleted backup, whose original still has it all, is not missed."""
    absent: list[Marks] = []
    relatives: dict[bytes, list[Marks]] = defaultdict(list)
    for marks in snapshot.marks:
        if marks.is_live and (marks.tags or marks.fields):
            entry = snapshot.files.get(*marks.place.address)
            is_present = entry and entry.place == marks.place
            (relatives[marks.trail.lineage] if is_present else absent).append(marks)
    missed = [m for m in absent if not any(_covers(r, m) for r in relatives[m.trail.lineage])]
    return sorted(missed, key=lambda marks: (-marks.trail.changed, marks.place))


def _covers(one: Marks, other: Marks) -> bool:
    return {*other.tags, *other.fields} <= {*one.tags, *one.fields}


def waiting(snapshot: Snapshot) -> tuple[Waiting, ...]:
    successors = Successors(snapshot)
    return tuple(
        Waiting(
            _id(marks),
            os.fsdecode(marks.place.path),
            marks.place.part,
            marks.tags,
            dict(marks.fields),
            successors.of(marks) if number < _MOST_SOUGHT else None,
        )
        for number, marks in enumerate(waiting_marks(snapshot))
    )


def _id(marks: Marks) -> str:
    return lineage_of(marks.place).hex()[:8]


def find_waiting(snapshot: Snapshot, name: AnyPath) -> list[Marks]:
    """By their id, by the path at which they wait, or by a folder above that."""
    name = os.fspath(name)
    path = os.fsdecode(canonical(name)) if name and "\0" not in name else "\0"
    found = []
    for marks in waiting_marks(snapshot):
        place = address_of(os.fsdecode(marks.place.path), marks.place.part)
        if name == _id(marks) or place == path or place.startswith((f"{path}/", f"{path}#")):
            found.append(marks)
    if not found:
        raise LisdError(f"no tags wait for {name}. `lisd status` lists those that do.")
    return found


def only_waiting(snapshot: Snapshot, name: AnyPath) -> Marks:
    first, *others = found = find_waiting(snapshot, name)
    if others:
        choices = "; ".join(f"{_id(marks)} ({', '.join(marks.tags)})" for marks in found[:10])
        raise LisdError(f"the tags of several documents wait there. Name one by its id: {choices}")
    return first


def taking_over(marks: Marks, heir: Marks) -> Marks:
    return heir.saying(joined(heir.said, marks.said))


def retire(writer: Writer, marks: Marks) -> None:
    writer.record(marks._replace(trail=marks.trail._replace(state=State.RETIRED)))


def drop(writer: Writer, dropped: list[Marks]) -> None:
    """With what their documents' earlier versions left behind, unless a relative lives on."""
    places, everything = {marks.place for marks in dropped}, list(writer.transaction.marks)
    living = {m.trail.lineage for m in everything if m.is_live and m.place not in places}
    ended = {marks.trail.lineage for marks in dropped} - living
    for place in places.union(m.place for m in everything if m.trail.lineage in ended):
        writer.record(Marks(place))


class Successors:
    """Looks for what the decision would not attach on its own, to offer it to the user."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._sketch = cache(lambda entry: wording_of(snapshot, entry).sketch())

    def of(self, marks: Marks) -> str | None:
        files, place, trace = self._snapshot.files, marks.place, marks.trail.trace
        if copies := files.of_kin(trace.uid or place.digest) if trace.size else ():
            return address(self._snapshot.documents[copies[0]])
        signed = [e for sign in (name_sign(place, trace), trace.inode) for e in self._signed[sign]]
        here = [entry for entry in [files.get(*place.address)] if entry and entry.digest]
        candidates = (*here, *signed[:_RECENT], *self._recent) if trace.sketch else ()
        overlaps = {e: overlap(trace.sketch, self._sketch(e)) for e in candidates}
        best = max(overlaps, key=overlaps.__getitem__, default=None)
        if best and overlaps[best] >= SIMILAR:
            return address(best)
        return address(here[0]) if here and not trace.sketch else None

    @cached_property
    def _unmarked(self) -> list[Entry]:
        files, marked = self._snapshot.files, {m.place for m in self._snapshot.marks if m.is_live}
        return [e for e in files.within(b"/") if e.document is not None and e.place not in marked]

    @cached_property
    def _recent(self) -> list[Entry]:
        return heapq.nlargest(_RECENT, self._unmarked, key=lambda entry: entry.stamp[3])

    @cached_property
    def _signed(self) -> dict[bytes | int, list[Entry]]:
        signed: dict[bytes | int, list[Entry]] = defaultdict(list)
        for entry in self._unmarked:
            signed[entry.stamp[0]].append(entry)
            signed[name_sign(entry.place, trace_of(entry))].append(entry)
        return signed
