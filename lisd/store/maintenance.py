"""Work on a store's databases as whole files. One such job runs at a time."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress

from lisd.model.errors import DamagedStoreError, StoreError
from lisd.store.database import Database, MapFull
from lisd.store.locks import locked, writer_lock, writer_waits
from lisd.store.meta import MUST_PURGE, REMOVED_SINCE, Meta
from lisd.store.snapshot import Version
from lisd.store.store import MAINTENANCE_LOCK, Store

_DATABASE_FILES = {"data.mdb", "lock.mdb", "seal"}
_LEAST_WASTE = 4 << 20
# Their rows are not written in order.
_SCATTERED = ("words", "terms", "stems", "postings", "recurrences", "contents")
_MOST_REFILLED = 400_000  # rows of a table, for which other writers wait


@contextmanager
def maintenance(store: Store, *, wait: bool = False) -> Iterator[None]:
    """Afterwards, every database but the current one is deleted."""
    with ExitStack() as stack:
        try:
            # A writer may hold it briefly, to compact the journal.
            with nullcontext() if wait else writer_lock(store.folder):
                stack.enter_context(locked(store.folder / MAINTENANCE_LOCK, wait=wait))
        except BlockingIOError:
            raise StoreError("another rebuild or backup of this store is running") from None
        stack.callback(_delete_unused_databases, store)
        yield


def compact(store: Store) -> None:
    """Give back the pages that a bulk load has left free. If anyone writes meanwhile, give up."""
    store.release()  # or its mapped pages and the load's caches would add to the copy's
    used, size = store.database().bytes_in_use(), store.database().file.stat().st_size
    if size - used < max(_LEAST_WASTE, used // 16):
        return
    with suppress(StoreError, OSError, MapFull), maintenance(store):  # a full disk is no failure
        with writer_lock(store.folder), store.database().transaction(write=True) as tables:
            for name in _SCATTERED:
                if len(tables[name]) <= _MOST_REFILLED and not writer_waits(store.folder):
                    tables[name].refill()
        with store.read() as snapshot:
            version = snapshot.version
        _switch_if_at(version, store, store.database().copy_to(store.new_folder()))


def scrub(store: Store, version: Version) -> bool:
    """Switch to a copy without a trace of deleted rows, unless anyone has written since `version`.

    Needs `maintenance`.
    """
    store.release()
    copy = store.database().rewrite_to(store.new_folder())
    with copy.transaction(write=True) as tables:
        meta = Meta(tables["meta"])
        meta[REMOVED_SINCE], meta[MUST_PURGE] = 0.0, False
    return _switch_if_at(version, store, copy)


def _switch_if_at(version: Version | None, store: Store, copy: Database) -> bool:
    with writer_lock(store.folder), store.read() as snapshot:
        if snapshot.version == version:
            store.switch_to(copy)
        return snapshot.version == version


def _delete_unused_databases(store: Store) -> None:
    with suppress(DamagedStoreError), writer_lock(store.folder):
        current = store.database().folder
        for folder in store.folder.glob("db-*"):
            if folder != current and {f.name for f in folder.iterdir()} <= _DATABASE_FILES:
                Database.at(folder).close()
                shutil.rmtree(folder)
