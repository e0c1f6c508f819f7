"""Feeding the decision from the store, and recording its verdict.

A commit only notes the addresses at which marks may be at stake. They stay noted, through a crash
too, until a transaction settles them.
"""

import os
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from lisd.ingest.identity.decision import Verdict, decide
from lisd.ingest.identity.likeness import Likeness, Wording
from lisd.ingest.identity.pairing import Sighting
from lisd.ingest.scanning.scan import absent_roots, known_roots, root_of, stamp_now
from lisd.ingest.writer import Writer
from lisd.model.marks import Marks, Place, State, Trace
from lisd.model.signs import address_sign, content_sign, signs_of
from lisd.store.documents import Entry
from lisd.store.snapshot import Snapshot
from lisd.text.words import fold


def trace_of(entry: Entry) -> Trace:
    """Without a sketch. A container's stamp says nothing of one of its parts."""
    inode, size, modified, _ = entry.stamp
    return Trace(uid=entry.uid) if entry.part else Trace(inode, modified, size, entry.uid)


def wording_of(snapshot: Snapshot, entry: Entry) -> Wording:
    return Wording(() if entry.document is None else snapshot.documents.text(entry.document))


def note_arrival(writer: Writer, entry: Entry) -> None:
    table = writer.transaction.marks
    if table and any(map(table.has_sign, signs_of(entry.place, trace_of(entry)))):
        table.unsettle(entry.path, entry.part)


def note_return(writer: Writer, root: bytes) -> None:
    """While a folder was out of sight, its documents may have been marked under another name."""
    transaction = writer.transaction
    for file in list(transaction.files.within(root)):
        for entry in transaction.files.parts(file.path) if file.is_container else [file]:
            if entry.document is not None and transaction.marks.live(entry.place).is_deletion():
                if transaction.documents[entry.document].marks.is_empty():
                    note_arrival(writer, entry)
                else:
                    transaction.marks.unsettle(entry.path, entry.part)


def note_departure(writer: Writer, entry: Entry) -> None:
    table = writer.transaction.marks
    if table and not table.live(entry.place).is_deletion():
        table.unsettle(entry.path, entry.part)


def settle(writer: Writer) -> None:
    transaction = writer.transaction
    if not transaction.marks.unsettled():
        return
    case = Inquiry(transaction)
    for event in case.verdict().events:
        writer.record(event)
    for place, entry in case.present.items():
        assert entry.document is not None
        record = transaction.documents[entry.document]
        writer.update(entry.document, record.marked(transaction.marks.live(place)))
    transaction.marks.clear_unsettled()


class Inquiry:
    """The marks and documents that bear on the unsettled addresses."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._away = absent_roots(known_roots(snapshot))
        self._stamp = cache(stamp_now)
        self._wording = cache(lambda place: wording_of(snapshot, self.present[place]))
        self._documents_with = cache(self._count_documents_with)
        self._unsettled = set(snapshot.marks.unsettled())
        self.present: dict[Place, Entry] = {}
        self._known: dict[Place, Marks] = {}

        self._look_at(self._unsettled)
        signs = {address_sign(*address) for address in self._unsettled}
        self._recall(signs.union(*(signs_of(p, trace_of(e)) for p, e in self.present.items())))
        missing = [m for p, m in self._known.items() if m.is_live and p not in self.present]
        for kin in {marks.trail.trace.uid or marks.place.digest for marks in missing}:
            self._look_at(snapshot.documents[d].place.address for d in snapshot.files.of_kin(kin))
        self._recall({content_sign(place.digest) for place in self.present})

    def stale_paths(self) -> set[bytes]:
        """Marked files that have changed since they were read, or were set aside as backups."""
        live = [marks for marks in self._known.values() if marks.is_live]
        missing: dict[bytes, set[int]] = defaultdict(set)
        for marks in live:
            if marks.trail.state is State.CURRENT and marks.place not in self.present:
                missing[os.path.dirname(marks.place.path)].add(marks.trail.trace.inode)
        files, paths = self._snapshot.files, {marks.place.path for marks in live}
        stale = {e.path for e in map(files.get, paths) if e and e.stamp != self._stamp(e.path)}
        for folder, inodes in missing.items():
            with suppress(OSError), os.scandir(folder) as listed:
                found = [file.path for file in listed if file.inode() in inodes]
                stale.update(path for path in found if not files.get(path))
        return stale

    def verdict(self) -> Verdict:
        seen = [
            Sighting(place, trace_of(entry), place.address in self._unsettled)
            for place, entry in self.present.items()
        ]
        return decide(list(self._known.values()), seen, self, time.time_ns())

    def likeness(self, marks: Marks, sighting: Sighting) -> Likeness:
        wording = self._wording(sighting.place)
        return wording.likeness(marks.trail.trace.sketch, self._documents_with)

    def sketch(self, sighting: Sighting) -> bytes:
        return wording_of(self._snapshot, self.present[sighting.place]).sketch()

    def is_vacant(self, place: Place) -> bool:
        files, root = self._snapshot.files, root_of(place.path, self._snapshot.facts.folders)
        if root is None or root in self._away or files.get(*place.address):
            return False
        return bool(files.get(place.path)) or not os.path.lexists(place.path)

    def _recall(self, signs: Iterable[bytes]) -> None:
        found = [m for m in self._snapshot.marks.with_signs(signs) if m.place not in self._known]
        self._known.update((marks.place, marks) for marks in found)
        for marks in found:
            entry = self._snapshot.files.get(*marks.place.address)
            if entry and entry.place == marks.place:
                self._admit(entry)

    def _look_at(self, addresses: Iterable[tuple[bytes, str]]) -> None:
        for address in addresses:
            if entry := self._snapshot.files.get(*address):
                self._admit(entry)

    def _admit(self, entry: Entry) -> None:
        if entry.document is not None and self._stamp(entry.path):
            self.present[entry.place] = entry

    def _count_documents_with(self, word: str) -> int:
        vocabulary = self._snapshot.vocabulary
        return sum(vocabulary.frequency[one.id] for one in vocabulary.spelled(fold(word.lower())))
