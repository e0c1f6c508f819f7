"""The stored queue of documents to describe, which any writer may work on."""

from itertools import chain

from pyroaring import BitMap

from lisd.ingest.describe import SMALL_COLLECTION, describe
from lisd.ingest.progress import Progress, quiet
from lisd.ingest.writer import Writer, write
from lisd.store.columns import PENDING
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store


def waiting(store: Store, among: BitMap | None = None) -> int:
    with store.read() as snapshot:
        return len(_queued(snapshot, among))


def describe_some(store: Store, among: BitMap | None = None) -> int:
    """Work on the queue for one transaction. Returns how many documents still wait."""

    def work(writer: Writer) -> int:
        transaction = writer.transaction
        queued = _queued(transaction, among)
        outdated = queued & transaction.lattice.described()  # better than no description at all
        describe(transaction, chain(queued - outdated, outdated), writer.deadline)
        return len(_queued(transaction, among))

    return write(store, work) if waiting(store, among) else 0


def drain(store: Store, progress: Progress = quiet) -> None:
    total = left = waiting(store)
    while left:
        progress("Describing", max(total - left, 0), total)
        left = describe_some(store)


def describe_soon(store: Store, documents: BitMap) -> None:
    """Describe these documents. A long queue is some bulk load's, and is left to it."""
    among = documents if waiting(store) > SMALL_COLLECTION else None
    while describe_some(store, among):
        pass


def _queued(snapshot: Snapshot, among: BitMap | None) -> BitMap:
    pending = snapshot.columns.get(PENDING)
    return pending if among is None else pending & among
