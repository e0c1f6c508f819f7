"""The stored queue of documents to describe, which any writer may work on."""

import time
from collections.abc import Callable
from concurrent.futures import Executor
from itertools import chain

from pyroaring import BitMap

from lisd.ingest.bulk import BulkLoad
from lisd.ingest.describing.describe import SMALL_COLLECTION, describe
from lisd.ingest.progress import Progress, quiet
from lisd.ingest.reconcile import executor_or_local
from lisd.ingest.regrouping import tend
from lisd.ingest.writer import SLICE_SECONDS, Writer, write
from lisd.store.columns import PENDING
from lisd.store.locks import writer_waits
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store

_WORK_PER_COMMIT = 12
_SHORTEST = 4.0  # seconds
_LONGEST = 20.0
_MOST_WORKERS = 3  # the writer cannot merge the deltas of more, and each holds the whole context


def waiting(store: Store, among: BitMap | None = None) -> int:
    with store.read() as snapshot:
        return len(_queued(snapshot, among))


def describe_some(
    store: Store, among: BitMap | None = None, interrupted: Callable[[], bool] = lambda: False
) -> int:
    """Work on the queue for one transaction. Returns how many documents still wait.

    A batch of concepts is scattered over nearly all their pages, so a commit costs as much as the
    lattice is large. The transaction therefore goes on for several times that long, unless
    another writer waits or the caller is `interrupted`.
    """

    def work(writer: Writer) -> int:
        transaction = writer.transaction
        queued = _queued(transaction, among)
        outdated = queued & transaction.lattice.described()  # better than no description at all
        documents = chain(queued - outdated, outdated)
        seconds = min(max(_SHORTEST, _WORK_PER_COMMIT * store.commit_seconds), _LONGEST)
        end = time.monotonic() + seconds
        while True:
            describe(transaction, documents, time.monotonic() + SLICE_SECONDS)
            left = len(_queued(transaction, among))
            if not left or time.monotonic() > end or interrupted() or writer_waits(store.folder):
                return left

    return write(store, work) if waiting(store, among) else 0


def drain(store: Store, progress: Progress = quiet, executor: Executor | None = None) -> None:
    """The writer describes what a bulk load has left, and all the rest once one got nowhere."""
    total = left = waiting(store)
    bulk_pays = True

    def report(described: int) -> None:
        progress("Describing", max(total - left, 0) + described, total)

    while left:
        report(0)
        if bulk_pays and (load := BulkLoad(store)).is_worthwhile:
            with executor_or_local(store, executor, _MOST_WORKERS) as workers:
                load.run(workers, report)
            bulk_pays = load.got_somewhere
        left = describe_some(store)
    tend(store, progress)


def describe_soon(store: Store, documents: BitMap) -> None:
    """Describe these documents. A long queue is some bulk load's, and is left to it."""
    among = documents if waiting(store) > SMALL_COLLECTION else None
    while describe_some(store, among):
        pass


def _queued(snapshot: Snapshot, among: BitMap | None) -> BitMap:
    pending = snapshot.columns.get(PENDING)
    return pending if among is None else pending & among
