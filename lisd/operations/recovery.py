"""Rebuilding a store's database, and backing a store up."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lisd.ingest.commit import note_removal
from lisd.ingest.ocr_queue import read_pictures
from lisd.ingest.progress import Progress, quiet
from lisd.ingest.queue import drain
from lisd.ingest.reconcile import EVERYWHERE, reconcile
from lisd.ingest.roots import note_absences, note_roots
from lisd.ingest.writer import Writer, catch_up, write
from lisd.model.errors import DamagedStoreError, LisdError, StoreError
from lisd.model.marks import State
from lisd.model.settings import FILE_NAME
from lisd.operations.indexing import IndexReport, report, update
from lisd.operations.purging import purge
from lisd.store.events import Event
from lisd.store.journal import replace_file
from lisd.store.locks import writer_lock
from lisd.store.maintenance import compact, maintenance
from lisd.store.meta import JOURNAL, ROOTS
from lisd.store.recognitions import Recognitions
from lisd.store.store import Store

RootIdentities = tuple[tuple[bytes, tuple[int, int]], ...]


def rebuild(store: Store, progress: Progress | None) -> IndexReport:
    progress = progress or quiet
    with maintenance(store), successor(store, _rescue(store)) as new:
        totals = reconcile(new, [EVERYWHERE], progress)
        read_pictures(new, totals, progress)
        drain(new, progress)
    update(store, ["/"], progress)  # what a daemon has meanwhile put into the old one
    compact(store)
    return report(totals)


@contextmanager
def successor(store: Store, roots: RootIdentities) -> Iterator[Store]:
    """A new database to fill, which then becomes the current one. Needs `maintenance`.

    Others go on using the old one, and both follow the one journal, until the switch. Without the
    folders' identities, an unplugged drive would pass for an empty folder.
    """
    new = Store(store.folder, store.new_database())
    note_roots(new, dict(roots))
    note_absences(new)
    yield new
    if Recognitions(store.folder):  # some may be of documents that the new database never had
        write(new, note_removal)
    new.take_over()
    write(new, _unsettle_absent_marks)


def _unsettle_absent_marks(writer: Writer) -> None:
    """The new database has not seen their documents leave."""
    transaction = writer.transaction
    for marks in [marks for marks in transaction.marks if marks.trail.state is State.CURRENT]:
        entry = transaction.files.get(*marks.place.address)
        if marks.place.digest and not (entry and entry.place == marks.place):
            transaction.marks.unsettle(*marks.place.address)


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
        Recognitions(store.folder).copy_to(folder)
        with writer_lock(store.folder):  # the journal is copied later, so it is never behind
            names = [n for n in (store.journal.path.name, FILE_NAME) if (store.folder / n).exists()]
            contents = {name: (store.folder / name).read_bytes() for name in (*names, "format")}
    for name, data in contents.items():
        replace_file(folder / name, data)
    copy = Store(folder)
    catch_up(copy)
    purge(copy)
    copy.release()


def _rescue(store: Store) -> RootIdentities:
    """Take from the old database what only it may still have."""
    with writer_lock(store.folder):
        try:
            with store.read() as snapshot:
                mend_journal(store, snapshot.meta[JOURNAL], snapshot.user_data)
                return snapshot.meta[ROOTS]
        except DamagedStoreError:
            if not store.journal.path.exists():
                raise StoreError(
                    f"both the database and the journal in {store.folder} are lost. Restore a "
                    "backup, or delete that folder and run `lisd index FOLDER`."
                ) from None
            return ()


def mend_journal(store: Store, position: int, user_data: Callable[[], list[Event]]) -> None:
    """If it is lost or damaged, write it again from a database that has applied it so far."""
    journal = store.journal
    if not (journal.path.exists() and journal.path.stat().st_size):
        if position:
            journal.rewrite(user_data(), position + 1)
        journal.path.touch(mode=0o600)
    elif journal.extent()[1] < position:
        raise StoreError(
            f"{journal.path} is older than the database, or has been cut short. To go back to "
            f"that journal, delete the link {store.folder / 'current'}; to keep the newer tags, "
            "move the journal away. Then run `lisd rebuild`. Nothing has been changed."
        )
    else:
        try:
            journal.read()
        except StoreError:
            tail, end = journal.read(position)  # fails again if the tail is damaged
            replace_file(journal.path.with_suffix(".damaged"), journal.path.read_bytes())
            journal.rewrite(user_data() + tail, end + 1)
