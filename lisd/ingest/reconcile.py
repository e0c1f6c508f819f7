"""The one write path: compare some paths with the store, read what differs, and commit it."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain

from lisd.ingest import commit
from lisd.ingest.batches import Batches, Step, Tally
from lisd.ingest.extract import Job, Reading, read
from lisd.ingest.identity import Departures
from lisd.ingest.plan import Change, Plan, compare, outermost
from lisd.ingest.progress import Progress, quiet
from lisd.ingest.scan import outwait_clock, scanner
from lisd.ingest.writer import catch_up, write
from lisd.model.settings import load_settings
from lisd.readers.content import Part
from lisd.store.documents import Entry
from lisd.store.meta import ROOTS
from lisd.store.store import Store
from lisd.workers import Failure, LocalWorkers, run_each


def reconcile(
    store: Store,
    paths: Iterable[bytes],
    progress: Progress = quiet,
    executor: Executor | None = None,
    *,
    complete: bool = False,
) -> Tally:
    """Make the store match the disk at and below the paths. Descriptions are left in the queue.

    `complete` says that the paths cover every change, so a moved file's old place is among them.
    """
    catch_up(store)
    with executor_or_local(store, executor) as workers:
        run, scopes = _Run(store, workers, progress), outermost(paths)
        if missing := run.carry_out(scopes, complete or scopes == [b"/"], set()):
            # A tagged file may have been on the move during the scan, so look for it once more.
            run.carry_out([b"/"], True, missing)
    return run.batches.tally


def executor_or_local(
    store: Store, executor: Executor | None, most: int | None = None
) -> AbstractContextManager[Executor]:
    """The caller's executor is left running."""
    if executor:
        return nullcontext(executor)
    return LocalWorkers(load_settings(store.folder).workers, most=most)


class _Run:
    def __init__(self, store: Store, executor: Executor, progress: Progress) -> None:
        self.batches = Batches(store, progress)
        self._store = store
        self._executor = executor
        self._mailboxes: list[tuple[Change, list[Part]]] = []

    def carry_out(self, scopes: list[bytes], complete: bool, confirmed: set[Entry]) -> set[Entry]:
        """Returns the missing files that have marks, which stay unless they are `confirmed`.

        Removals come last, so that a moved document is never absent in between.
        """
        plan = self._plan(scopes)
        elsewhere = not complete and any(change.before is None for change in plan.changes)
        departures = Departures(plan.gone + self._marked_and_missing() if elsewhere else plan.gone)
        self.batches.commit(
            "Reading", self._read_files(plan.changes, departures), len(plan.changes)
        )
        wanted, gone = self._compare_mailboxes(plan.gone)
        self.batches.commit("Reading mail", self._read_messages(wanted), len(wanted))
        with self._store.read() as snapshot:
            marked = {e for e in plan.gone if not snapshot.marks.get(e.place).is_empty()}
        spared = marked - confirmed
        gone += [entry for entry in plan.gone if entry not in spared]
        last: list[Step] = [partial(commit.commit_absence, entry=entry) for entry in gone]
        last += [partial(commit.finish_mailbox, change=change) for change, _ in self._mailboxes]
        self.batches.commit("Removing", ((step, 0) for step in last), len(last))
        self._mailboxes.clear()
        return spared

    def _plan(self, scopes: list[bytes]) -> Plan:
        store = self._store
        with store.read() as snapshot:
            looker, identities = scanner(store, snapshot), dict(snapshot.meta[ROOTS])
        scan = looker.scan(scopes)
        with store.read() as snapshot:
            plan = compare(scan, snapshot.files, scopes)
        if (seen := identities | scan.identities) != identities:
            write(store, lambda writer: writer.note_roots(seen))
        self.batches.tally.unavailable = scan.unavailable
        outwait_clock(change.stamp for change in plan.changes)
        return plan

    def _marked_and_missing(self) -> list[Entry]:
        with self._store.read() as snapshot:
            paths = {marks.place.path for marks in snapshot.marks}
            entries = (snapshot.files.get(path) for path in paths if not os.path.lexists(path))
            return [entry for entry in entries if entry]

    def _read_files(
        self, changes: list[Change], departures: Departures
    ) -> Iterator[tuple[Step, int]]:
        readable = [change for change in changes if not change.reason]
        jobs = (Job(c.path, *c.stamp[1:3], e.digest if (e := c.known()) else b"") for c in readable)
        unreadable = [(change, Failure(change.reason)) for change in changes if change.reason]
        for change, reading in chain(zip(readable, self._read(jobs), strict=True), unreadable):
            if isinstance(reading, Reading) and isinstance(reading.found, list):
                self._mailboxes.append((change, reading.found))
            step = partial(
                commit.commit_file, change=change, reading=reading, departures=departures
            )
            yield step, _weight(reading)

    def _compare_mailboxes(
        self, gone: list[Entry]
    ) -> tuple[list[tuple[Change, Part]], list[Entry]]:
        """The messages to read, and those to remove."""
        wanted: list[tuple[Change, Part]] = []
        unwanted: list[Entry] = []
        with self._store.read() as snapshot:
            for change, spans in self._mailboxes:
                stored = {entry.part: entry for entry in snapshot.files.messages(change.path)}
                for span in spans:
                    entry = stored.pop(span.name, None)
                    if entry is None or entry.digest != span.digest:
                        wanted.append((change, span))
                unwanted += stored.values()
            for entry in gone:
                unwanted += snapshot.files.messages(entry.path) if entry.document is None else []
        return wanted, unwanted

    def _read_messages(self, wanted: list[tuple[Change, Part]]) -> Iterator[tuple[Step, int]]:
        jobs = (Job(change.path, span.size, change.stamp[2], span=span) for change, span in wanted)
        for (change, span), reading in zip(wanted, self._read(jobs), strict=True):
            step = partial(commit.commit_message, change=change, span=span, reading=reading)
            yield step, _weight(reading)

    def _read(self, jobs: Iterable[Job]) -> Iterator[Reading | Failure]:
        results: Iterator[tuple[Job, Reading | Failure]]
        results = run_each(self._executor, read, jobs, lambda job: job.size)
        return (result for _, result in results)


def _weight(reading: Reading | Failure) -> int:
    found = reading.found if isinstance(reading, Reading) else None
    return 0 if found is None or isinstance(found, list) else found.analysis.size
