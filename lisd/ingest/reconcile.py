"""The one write path: compare some paths with the store, read what differs, and commit it."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from lisd.ingest import commit
from lisd.ingest.commit import Outcome, Result
from lisd.ingest.extract import Job, Reading, read
from lisd.ingest.plan import Change, Plan, compare, outermost
from lisd.ingest.progress import Progress, quiet
from lisd.ingest.scan import outwait_clock, scanner
from lisd.ingest.writer import Writer, catch_up, write, write_each
from lisd.readers.content import Span
from lisd.settings import load_settings
from lisd.store.documents import Entry
from lisd.store.postings import room_in_chunk
from lisd.store.store import Store
from lisd.workers import Failure, LocalWorkers, run_each

Step = Callable[[Writer], Result]

_BATCH_BYTES = 8 << 20  # of words
_BATCH_SECONDS = 2.0  # of waiting for readers


@dataclass
class Tally:
    """What a reconciliation did."""

    counts: Counter[Outcome] = field(default_factory=Counter)
    arrived: list[int] = field(default_factory=list)  # documents with new text
    skipped: list[Entry] = field(default_factory=list)
    unavailable: dict[bytes, str] = field(default_factory=dict)


def reconcile(
    store: Store,
    paths: Iterable[bytes] = (b"/",),
    progress: Progress = quiet,
    executor: Executor | None = None,
) -> Tally:
    """Make the store match the disk at and below the paths. Descriptions are left in the queue."""
    catch_up(store)
    scopes = outermost(paths)
    with store.read() as snapshot:
        looker, identities = scanner(store, snapshot), dict(snapshot.meta.get("roots", ()))
    scan = looker.scan(scopes)
    with store.read() as snapshot:
        plan = compare(scan, snapshot.files, scopes)
    if (seen := identities | scan.identities) != identities:
        write(store, lambda writer: writer.transaction.meta.put("roots", list(seen.items())))
    outwait_clock(change.stamp for change in plan.changes)
    with ExitStack() as stack:
        executor = executor or stack.enter_context(
            LocalWorkers(load_settings(store.folder).workers)
        )
        tally = _Run(store, executor, progress).carry_out(plan)
    tally.unavailable = scan.unavailable
    return tally


class _Run:
    def __init__(self, store: Store, executor: Executor, progress: Progress) -> None:
        self._store = store
        self._executor = executor
        self._progress = progress
        self._tally = Tally()
        self._mailboxes: list[tuple[Change, list[Span]]] = []

    def carry_out(self, plan: Plan) -> Tally:
        """Removals come last, so that a moved document is never missing in between."""
        self._commit("Reading", self._read_files(plan.changes), len(plan.changes))
        wanted: list[tuple[Change, Span]] = []
        gone: list[Entry] = []
        with self._store.read() as snapshot:
            for change, spans in self._mailboxes:
                stored = {entry.part: entry for entry in snapshot.files.messages(change.path)}
                for span in spans:
                    entry = stored.pop(span.part, None)
                    if entry is None or entry.digest != span.digest:
                        wanted.append((change, span))
                gone += stored.values()
            for entry in plan.gone:
                gone += snapshot.files.messages(entry.path) if entry.document is None else []
        self._commit("Reading mail", self._read_messages(wanted), len(wanted))
        last: list[Step] = [partial(commit.commit_absence, entry=e) for e in chain(gone, plan.gone)]
        last += [partial(commit.finish_mailbox, change=change) for change, _ in self._mailboxes]
        self._commit("Removing", ((step, 0) for step in last), len(last))
        return self._tally

    def _read_files(self, changes: list[Change]) -> Iterator[tuple[Step, int]]:
        readable = [change for change in changes if not change.reason]
        jobs = (Job(c.path, c.stamp[1], e.digest if (e := c.known()) else b"") for c in readable)
        unreadable = [(change, Failure(change.reason)) for change in changes if change.reason]
        for change, reading in chain(zip(readable, self._read(jobs), strict=True), unreadable):
            if isinstance(reading, Reading) and isinstance(reading.found, list):
                self._mailboxes.append((change, reading.found))
            yield partial(commit.commit_file, change=change, reading=reading), _weight(reading)

    def _read_messages(self, wanted: list[tuple[Change, Span]]) -> Iterator[tuple[Step, int]]:
        jobs = (Job(change.path, span.length, span=span) for change, span in wanted)
        for (change, span), reading in zip(wanted, self._read(jobs), strict=True):
            step = partial(commit.commit_message, change=change, span=span, reading=reading)
            yield step, _weight(reading)

    def _read(self, jobs: Iterable[Job]) -> Iterator[Reading | Failure]:
        return (result for _, result in run_each(self._executor, read, jobs, lambda job: job.size))

    def _commit(self, stage: str, steps: Iterable[tuple[Step, int]], total: int) -> None:
        """Gather steps outside any transaction, so that no lock is held while readers work."""
        batch: list[Step] = []
        weight, due, room = 0, time.monotonic() + _BATCH_SECONDS, self._room()
        for done, (step, step_weight) in enumerate(steps, 1):
            batch.append(step)
            weight += step_weight
            self._progress(stage, done, total)
            if (
                done == total
                or len(batch) >= room
                or weight > _BATCH_BYTES
                or time.monotonic() > due
            ):
                self._commit_batch(batch)
                weight, due, room = 0, time.monotonic() + _BATCH_SECONDS, self._room()

    def _room(self) -> int:
        with self._store.read() as snapshot:
            return room_in_chunk(snapshot.id_limit)

    def _commit_batch(self, batch: list[Step]) -> None:
        for outcome, entry in chain.from_iterable(write_each(self._store, batch)):
            self._tally.counts[outcome] += 1
            if outcome is Outcome.SKIPPED:
                self._tally.skipped.append(entry)
            elif outcome in (Outcome.ADDED, Outcome.UPDATED) and entry.document is not None:
                self._tally.arrived.append(entry.document)
        batch.clear()


def _weight(reading: Reading | Failure) -> int:
    found = reading.found if isinstance(reading, Reading) else None
    return 0 if found is None or isinstance(found, list) else len(found.spellings)
