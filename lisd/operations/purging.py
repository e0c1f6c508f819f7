"""Getting removed text out of the store's files, where LMDB would leave it in free pages."""

import math
import time

from lisd.ingest.writer import Writer, write
from lisd.model.errors import StoreError
from lisd.store.locks import writer_lock
from lisd.store.maintenance import maintenance, scrub
from lisd.store.meta import MUST_PURGE, REMOVED_SINCE
from lisd.store.recognitions import Recognitions
from lisd.store.snapshot import Version
from lisd.store.store import Store

# A purge rewrites the whole database, so what edits and deletions leave is gathered this long.
GRACE_SECONDS = 23 * 3600


def is_purge_due(store: Store, grace: float = GRACE_SECONDS) -> bool:
    with store.read() as snapshot:
        since = snapshot.meta[REMOVED_SINCE]
        return snapshot.meta[MUST_PURGE] or (since > 0 and abs(time.time() - since) > grace)


def purge_if_due(store: Store) -> None:
    if is_purge_due(store):
        purge(store)


def purge_if_urgent(store: Store) -> None:
    """Only if something was forgotten or ignored."""
    if is_purge_due(store, math.inf):
        purge(store)


def purge(store: Store) -> None:
    """Writers are held up only if one has spoilt a first attempt."""
    with maintenance(store, wait=True):
        with store.read() as snapshot:
            if not snapshot.meta[REMOVED_SINCE]:
                return
            if recognitions := Recognitions(store.folder):
                recognitions.keep_only(key for entry in snapshot.files for key in entry.pictures)
        try:
            if not scrub(store, write(store, _sweep)):
                with writer_lock(store.folder):
                    scrub(store, write(store, _sweep))
        except (OSError, StoreError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(
                f"removed text is still in {store.folder}, since a clean copy of the database "
                f"could not be made ({cause}). The next `lisd index` tries again."
            ) from error


def _sweep(writer: Writer) -> Version:
    writer.drop_unused_words()
    return writer.transaction.next_version
