"""A store's folder: its format, its current database, and transactions on it."""

import errno
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from lisd.model.errors import StoreError
from lisd.store.database import Database, MapFull, Tables, damaged
from lisd.store.journal import Journal, replace_file, sync_folder
from lisd.store.locks import locked, writer_lock
from lisd.store.meta import ANALYSIS, COMPACTED_JOURNAL, GENERATION, JOURNAL, Meta
from lisd.store.snapshot import Cache, Snapshot, Transaction, Version
from lisd.text import VERSION

FORMAT = 2
MAINTENANCE_LOCK = "maintenance.lock"  # held by a rebuild or a backup
_OURS = r"(format|current|journal|settings)(\..*|~)?|db-[0-9a-f]+|[a-z-]+\.lock|lost\+found|ocr"
_SMALL_JOURNAL = 1 << 20
T = TypeVar("T")


class Store:
    """Follows the `current` pointer, unless it is pinned to a database that is being filled."""

    def __init__(self, folder: Path, pinned: Database | None = None) -> None:
        self.folder = folder
        self.journal = Journal(folder)
        self._pointer = os.fspath(folder / "current")
        self.commit_seconds = 0.0  # what the last commit took
        self._pinned = pinned
        self._takes_over = False
        self._current: Database | None = None
        self._read_cache = self._write_cache = Cache(None)
        with self._errors():
            if not (folder / "format").exists():
                self._create()
            self.check_format()

    def __del__(self) -> None:
        self.release()

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        """The store as of now. It never waits for a writer."""
        while True:
            database, tables = self.database(), None
            try:
                with database.transaction() as tables:
                    cache = self._read_cache = _valid(self._read_cache, database, tables)
                    yield Snapshot(tables, cache)
                return
            except (StoreError, OSError):
                # Only if a rebuild has just deleted the database is there another to try.
                if tables is not None or database is self.database():
                    raise

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` and commit. It runs again from the start if the map had to grow."""
        with self._errors(), writer_lock(self.folder):
            while True:
                with suppress(MapFull):
                    return self._attempt(work)

    def _attempt(self, work: Callable[[Transaction], T]) -> T:
        database = self.database()
        kept, self._write_cache = self._write_cache, Cache(None)  # a failure spoils the cache
        with database.transaction(write=True) as tables:
            cache = _valid(kept, database, tables)
            transaction = Transaction(tables, cache)
            self._check_analysis(transaction.meta)
            transaction.unapplied, end = self.journal.read(transaction.meta[JOURNAL])
            if not transaction.unapplied:
                end = self._compact_journal(transaction, end)
            result = work(transaction)
            transaction.flush()
            if transaction.events:
                end = self.journal.append(transaction.events, end)
            transaction.meta[JOURNAL] = end
            cache.version = transaction.next_version
            transaction.meta[GENERATION] = cache.version.generation
            committing = time.monotonic()
        self.commit_seconds = time.monotonic() - committing
        self._write_cache = cache
        if self._takes_over:
            self.switch_to(database)
        return result

    def _check_analysis(self, meta: Meta) -> None:
        """Words that two versions have stemmed must not mix."""
        if not meta[GENERATION]:
            meta[ANALYSIS] = VERSION
        elif meta[ANALYSIS] != VERSION:
            raise StoreError(
                f"another lisd has upgraded the store in {self.folder}. Start this one again."
            )

    def _compact_journal(self, transaction: Transaction, end: int) -> int:
        """Each edit of a tagged file adds a line, so the journal is rewritten when it doubles."""
        size = end - self.journal.extent()[0]
        if size > max(_SMALL_JOURNAL, 2 * transaction.meta[COMPACTED_JOURNAL]):
            with suppress(BlockingIOError), locked(self.folder / MAINTENANCE_LOCK, wait=False):
                start, end = end + 1, self.journal.rewrite(transaction.user_data(), end + 1)
                transaction.meta[COMPACTED_JOURNAL] = end - start
        return end

    def take_over(self) -> None:
        """Let the next commit also make the pinned database the current one, under one lock."""
        self._takes_over = True

    def release(self) -> None:
        """Let go of the database and the caches until they are next needed."""
        current, self._current = self._current, None
        for database in filter(None, (current, self._pinned)):
            database.close()
        self._read_cache = self._write_cache = Cache(None)

    def database(self) -> Database:
        if self._pinned:
            return self._pinned
        try:
            name = os.readlink(self._pointer)
        except OSError as error:
            raise damaged(self.folder, "`current` is missing, or is not a link") from error
        current = self._current
        if current is None or current.folder.name != name:
            if current:
                current.close()
            current = self._current = Database.at(self.folder / name)
        return current

    def new_folder(self) -> Path:
        """A name for a database."""
        return self.folder / f"db-{time.time_ns():x}"

    def new_database(self) -> Database:
        with self._errors():
            return Database.create(self.new_folder())

    def switch_to(self, database: Database) -> None:
        """Make every process use this database from its next transaction. Needs the lock."""
        link = self.folder / "current.new"
        link.unlink(missing_ok=True)
        link.symlink_to(database.folder.name)
        if os.path.isdir(self._pointer) and not os.path.islink(self._pointer):
            os.rename(self._pointer, self.new_folder())  # the store was copied with links followed
        link.replace(self._pointer)
        sync_folder(self.folder)

    def _create(self) -> None:
        """The format file comes last, so an interrupted creation is simply done again."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if foreign := [name for name in os.listdir(self.folder) if not re.fullmatch(_OURS, name)]:
            raise StoreError(
                f"{self.folder} is not a store, and holds other things, such as {foreign[0]}. "
                "A store needs a folder of its own."
            )
        self.folder.chmod(0o700)
        with writer_lock(self.folder):
            if (self.folder / "format").exists():
                return
            self.journal.path.touch(mode=0o600)
            if not os.path.lexists(self._pointer) and not self.journal.extent()[1]:
                self.switch_to(self.new_database())
            self.note_format()

    def is_outdated(self) -> bool:
        """Whether its format or its analysis of words is another than this lisd's."""
        if self.check_format() < FORMAT:
            return True
        with suppress(StoreError), self.read() as snapshot:  # damage is for the next use to report
            return snapshot.meta[GENERATION] > 0 and snapshot.meta[ANALYSIS] != VERSION
        return False

    def note_format(self) -> None:
        with self._errors():
            replace_file(self.folder / "format", b"%d\n" % FORMAT)

    def check_format(self) -> int:
        found = (self.folder / "format").read_text(errors="replace").strip()
        if not found.isdecimal():
            raise StoreError(f"{self.folder / 'format'} is damaged. Delete it and try again.")
        if int(found) > FORMAT:
            raise StoreError(
                f"the store in {self.folder} has format {found}, and this lisd reads format "
                f"{FORMAT}. Upgrade lisd; the store has not been touched."
            )
        return int(found)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = ". Free some space there." if error.errno == errno.ENOSPC else ""
            raise StoreError(
                f"cannot use the store in {self.folder}: {error.strerror}{remedy}"
            ) from error


def _valid(cache: Cache, database: Database, tables: Tables) -> Cache:
    """The cache if nobody has written since it was filled, else an empty one."""
    version = Version(database.folder, Meta(tables["meta"])[GENERATION])
    return cache if cache.version == version else Cache(version)
