"""Rebuilding a store's database, and backing a store up."""

import shutil
from contextlib import suppress
from pathlib import Path

from lisd.ingest.progress import Progress
from lisd.ingest.writer import catch_up, write
from lisd.model.errors import DamagedStoreError, LisdError, StoreError
from lisd.model.settings import FILE_NAME
from lisd.operations.indexing import IndexReport, update
from lisd.store.journal import LostJournalError, replace_file
from lisd.store.locks import writer_lock
from lisd.store.maintenance import compact, maintenance
from lisd.store.meta import JOURNAL, ROOTS
from lisd.store.store import Store


def rebuild(store: Store, progress: Progress | None) -> IndexReport:
    """Others go on using the old database, and both follow the one journal, until the switch."""
    with maintenance(store):
        _save_user_data(store)
        staging = Store(store.folder, store.new_database())
        _keep_folder_identities(store, staging)
        report = update(staging, ["/"], progress)
        staging.take_over()
        write(staging, lambda writer: None)
    update(store, ["/"], progress)  # what a daemon has meanwhile put into the old one
    compact(store)
    return report


def backup(store: Store, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LisdError(f"{folder} exists already. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    try:
        _copy(store, folder)
    except BaseException as error:  # half a backup must not pass for one, or block the next
        shutil.rmtree(folder, ignore_errors=True)  # a mount point is only emptied
        if isinstance(error, OSError):
            raise LisdError(f"cannot back up to {folder}: {error.strerror}") from error
        raise


def _copy(store: Store, folder: Path) -> None:
    with maintenance(store):
        database = store.database()
        database.copy_to(folder / database.folder.name)
        (folder / "current").symlink_to(database.folder.name)
        with writer_lock(store.folder):  # the journal is copied later, so it is never behind
            names = [n for n in (store.journal.path.name, FILE_NAME) if (store.folder / n).exists()]
            contents = {name: (store.folder / name).read_bytes() for name in (*names, "format")}
    for name, data in contents.items():
        replace_file(folder / name, data)
    catch_up(Store(folder))


def _keep_folder_identities(store: Store, staging: Store) -> None:
    """Without them, an unplugged drive would pass for an empty folder."""
    with suppress(DamagedStoreError):
        with store.read() as snapshot:
            roots = snapshot.meta[ROOTS]
        write(staging, lambda writer: writer.note_roots(dict(roots)))


def _save_user_data(store: Store) -> None:
    """If it is the journal that is lost or damaged, the database has a copy of what it said."""
    with writer_lock(store.folder):
        try:
            with store.read() as snapshot:
                position = snapshot.meta[JOURNAL]
                try:
                    if store.journal.read()[1] < position:
                        raise LostJournalError(store.journal.path)
                except LostJournalError:
                    store.journal.rewrite(snapshot.user_data(), position + 1)
                except StoreError:
                    tail, end = store.journal.read(position)  # fails again if the tail is damaged
                    store.journal.rewrite(snapshot.user_data() + tail, end + 1)
        except DamagedStoreError:
            if not store.journal.path.exists():
                raise StoreError(
                    f"both the database and the journal in {store.folder} are lost. Restore a "
                    "backup, or delete that folder and run `lisd index FOLDER`."
                ) from None
