"""Keeping a store current in small steps, for a process that must stay responsive."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from dataclasses import dataclass

from pyroaring import BitMap

from lisd.ingest.batches import Totals
from lisd.ingest.ocr_queue import has_pictures_to_read, read_pictures
from lisd.ingest.progress import Progress
from lisd.ingest.queue import describe_some, describe_soon, waiting
from lisd.ingest.reconcile import reconcile
from lisd.ingest.regrouping import tend_some
from lisd.model.addresses import address_of
from lisd.operations.indexing import IndexReport, remember, report
from lisd.operations.purging import is_purge_due, purge_if_due, purge_if_urgent
from lisd.query.locate import AnyPath, locate
from lisd.store.locks import daemon_lock
from lisd.store.store import Store


@dataclass(frozen=True, slots=True)
class Update:
    report: IndexReport
    arrived: tuple[str, ...]  # documents with new text
    is_unfinished: bool  # a quick update has left out what would take long


class Upkeep:
    def __init__(self, store: Store) -> None:
        self._store = store

    def as_the_daemon(self) -> AbstractContextManager[None]:
        """Raises StoreError if the store has one already."""
        return daemon_lock(self._store.folder)

    def remember(self, folders: Iterable[AnyPath]) -> None:
        remember(self._store, folders)

    def update(
        self, paths: Iterable[str], progress: Progress, executor: Executor, *, quick: bool
    ) -> Update:
        """Documents become searchable, and wait to be described."""
        totals = reconcile(self._store, map(os.fsencode, paths), progress, executor, quick=quick)
        if not quick:
            purge_if_urgent(self._store)
        return _update(totals)

    def pending(self) -> int:
        """How many documents wait to be described."""
        return waiting(self._store)

    def describe_some(self, interrupted: Callable[[], bool]) -> int:
        """For one transaction. Returns how many documents still wait."""
        return describe_some(self._store, interrupted=interrupted)

    def describe(self, files: Iterable[str]) -> None:
        """These at once, ahead of a long queue."""
        with self._store.read() as snapshot:
            entries = [locate(snapshot.files, file) for file in files]
        describe_soon(
            self._store, BitMap(e.document for e in entries if e and e.document is not None)
        )

    def tend_subjects(self, progress: Progress) -> bool:
        """One short step of grouping documents into subjects. Returns whether there was one."""
        return tend_some(self._store, progress)

    def has_chores(self) -> bool:
        return is_purge_due(self._store) or has_pictures_to_read(self._store)

    def do_chores(self, progress: Progress, interrupted: Callable[[], bool]) -> Update:
        """The work that may take hours: purging removed text, and OCR."""
        purge_if_due(self._store)
        totals = Totals()
        read_pictures(self._store, totals, progress, None, interrupted)
        return _update(totals)


def _update(totals: Totals) -> Update:
    arrived = (address_of(os.fsdecode(place.path), place.part) for place in totals.arrived)
    return Update(report(totals), tuple(arrived), totals.is_unfinished)
