"""Bringing a store of an earlier release up to date, from its stored texts and its journal.

The old database stays current until the new one is whole, so a kill or a full disk loses nothing.
"""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from shlex import quote

from lisd.ingest.progress import Progress
from lisd.ingest.queue import drain
from lisd.ingest.reconcile import executor_or_local
from lisd.ingest.transcribing import transcribe
from lisd.model.errors import DamagedStoreError, StoreError
from lisd.operations.recovery import RootIdentities, mend_journal, successor
from lisd.store.documents import Kept
from lisd.store.format1 import format1
from lisd.store.locks import writer_lock
from lisd.store.maintenance import compact, maintenance
from lisd.store.meta import ROOTS
from lisd.store.store import FORMAT, Store


def upgrade(store: Store, progress: Progress) -> None:
    if not os.access(store.folder, os.W_OK):
        if store.check_format() == FORMAT:
            return  # words that an earlier analysis made can still be searched
        raise StoreError(
            f"the store in {store.folder} is from an earlier release, and cannot be upgraded since "
            f"it is read-only. Open a copy: `cp -a {quote(str(store.folder))} COPY`, "
            "`chmod -R u+w COPY`, then `lisd --store COPY status`."
        )
    with maintenance(store, wait=True):  # whoever held it may have done the work
        if store.check_format() < FORMAT:
            _migrate(store, progress)
        if store.is_outdated():
            with store.read() as old:
                kept = map(old.documents.kept, old.files)
                _fill(store, kept, len(old.files), old.meta[ROOTS], progress)
    with suppress(DamagedStoreError):
        compact(store)


def _migrate(store: Store, progress: Progress) -> None:
    """A damaged database is left for `lisd rebuild`, to which every command then points."""
    with suppress(DamagedStoreError), ExitStack() as stack:
        with writer_lock(store.folder):
            old = stack.enter_context(format1(store.database().folder))
            if old:
                mend_journal(store, old.journal_position, old.user_data)
        if old:
            _fill(store, old, old.count, old.roots, progress)
    store.note_format()


def _fill(
    store: Store, old: Iterable[Kept], total: int, roots: RootIdentities, progress: Progress
) -> None:
    with successor(store, roots) as new:
        with executor_or_local(store, None) as executor:
            transcribe(old, total, new, executor, progress)
        drain(new, progress)
