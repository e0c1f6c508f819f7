"""Keeping the list of indexed folders in step with the disk.

The store notes each folder's identity. A folder that is noted but no longer wanted is one whose
documents are yet to be removed, so an interrupted `forget` is finished by whoever writes next.
"""

import os
from collections.abc import Collection, Mapping

from lisd.ingest.identity.settling import note_return
from lisd.ingest.scanning.scan import Identity, absent_roots, known_roots, root_of
from lisd.ingest.writer import Writer, write
from lisd.model.marks import joined
from lisd.store.events import FOLDER, Fact
from lisd.store.meta import ABSENT_ROOTS, MUST_PURGE, REMOVED_SINCE, ROOTS
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store


def unwanted_roots(store: Store) -> list[bytes]:
    with store.read() as snapshot:
        return _unwanted(snapshot)


def _unwanted(snapshot: Snapshot) -> list[bytes]:
    return [root for root, _ in snapshot.meta[ROOTS] if root not in snapshot.facts.folders]


def note_roots(store: Store, seen: Mapping[bytes, Identity], gone: Collection[bytes] = ()) -> None:
    """`gone` holds unwanted folders whose documents have been removed."""

    def work(writer: Writer) -> None:
        meta = writer.transaction.meta
        done = set(_unwanted(writer.transaction)).intersection(gone)
        noted = {**dict(meta[ROOTS]), **seen}
        meta[ROOTS] = tuple((root, noted[root]) for root in noted if root not in done)
        if done and meta[REMOVED_SINCE] > 0:
            meta[MUST_PURGE] = True

    with store.read() as snapshot:
        is_news = not seen.items() <= dict(snapshot.meta[ROOTS]).items()
    if is_news or gone:
        write(store, work)


def note_absences(store: Store) -> None:
    """So that it is known when a folder returns, though none of its files has changed."""

    def work(writer: Writer) -> None:
        meta = writer.transaction.meta
        for root in set(meta[ABSENT_ROOTS]).difference(absent):
            note_return(writer, root)
        meta[ABSENT_ROOTS] = absent

    with store.read() as snapshot:
        absent, noted = tuple(absent_roots(known_roots(snapshot))), snapshot.meta[ABSENT_ROOTS]
    if absent != noted:
        write(store, work)


def successors(store: Store, unwanted: list[bytes]) -> list[bytes]:
    """The indexed folders to which some unwanted ones are links."""
    targets = {os.path.realpath(root) for root in unwanted}
    with store.read() as snapshot:
        return [root for root in snapshot.facts.folders if root in targets]


def follow_links(store: Store) -> None:
    """Where a folder has been moved and a link left, index it under its real path from now on.

    The marks go along at once, and the documents move in the next scan.
    """
    with store.read() as snapshot:
        real = {root: os.path.realpath(root) for root in snapshot.facts.folders}
    moved = {old: new for old, new in real.items() if old != new and os.path.isdir(new)}

    def work(writer: Writer) -> None:
        for marks in list(writer.transaction.marks):
            place = marks.place
            if old := root_of(place.path, moved):
                there = place._replace(path=moved[old] + place.path[len(old) :])
                said = joined(marks.said, writer.transaction.marks.live(there).said)
                writer.record(marks.saying(said)._replace(place=there, was=(place,)))
        for old, new in moved.items():
            writer.record(Fact((FOLDER, os.fsdecode(new))))
            writer.record(Fact((FOLDER, os.fsdecode(old)), holds=False))

    if moved:
        write(store, work)
