"""Work on a store's databases as whole files. One such job runs at a time."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from lisd.model.errors import DamagedStoreError, StoreError
from lisd.store.locks import locked, writer_lock
from lisd.store.store import MAINTENANCE_LOCK, Store

_DATABASE_FILES = {"data.mdb", "lock.mdb", "seal"}
_LEAST_WASTE = 4 << 20


@contextmanager
def maintenance(store: Store) -> Iterator[None]:
    """Afterwards, every database but the current one is deleted."""
    with ExitStack() as stack:
        try:
            with writer_lock(store.folder):  # a writer may hold it briefly, to compact the journal
                stack.enter_context(locked(store.folder / MAINTENANCE_LOCK, wait=False))
        except BlockingIOError:
            raise StoreError("another rebuild or backup of this store is running") from None
        stack.callback(_delete_unused_databases, store)
        yield


def compact(store: Store) -> None:
    """Give back the pages that a bulk load has left free. If anyone writes meanwhile, give up."""
    store.release()  # or its mapped pages and the load's caches would add to the copy's
    size, used = store.database().file.stat().st_size, store.database().bytes_in_use()
    if size - used < max(_LEAST_WASTE, used // 8):
        return
    with suppress(StoreError, OSError), maintenance(store):  # a full disk is no failure here
        with store.read() as snapshot:
            version = snapshot.version
        copy = store.database().copy_to(store.new_folder())
        with writer_lock(store.folder), store.read() as snapshot:
            if snapshot.version == version:
                store.switch_to(copy)


def _delete_unused_databases(store: Store) -> None:
    with suppress(DamagedStoreError), writer_lock(store.folder):
        current = store.database().folder
        for folder in store.folder.glob("db-*"):
            if folder != current and {f.name for f in folder.iterdir()} <= _DATABASE_FILES:
                shutil.rmtree(folder)
