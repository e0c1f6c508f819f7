"""One LMDB environment: opening it safely, growing it, and its transactions."""

import errno
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import lmdb

from lisd.model.errors import DamagedStoreError, StoreError
from lisd.store.journal import sync_folder
from lisd.store.records import BadRecordError
from lisd.store.schema import TABLES
from lisd.store.seal import Seal, verify_pages
from lisd.store.table import Table

_HEADROOM = 256 << 20
_READERS = 1024
_ROWS_PER_COMMIT = 20_000
DAMAGE = (
    BadRecordError,
    lmdb.CorruptedError,
    lmdb.IncompatibleError,
    lmdb.InvalidError,
    lmdb.NotFoundError,
    lmdb.PageNotFoundError,
    lmdb.VersionMismatchError,
    lmdb.BadTxnError,
    lmdb.CursorFullError,
)


class MapFull(Exception):
    """The transaction was undone for want of address space. The next one has twice as much."""


def damaged(folder: Path, cause: object) -> DamagedStoreError:
    return DamagedStoreError(
        f"the database in {folder} is damaged ({cause}). "
        "Run `lisd rebuild`: it restores the index from your files and keeps your tags."
    )


def _make_folder(folder: Path) -> None:
    """LMDB would map a sparse lock file, and touching that on a full disk raises SIGBUS."""
    folder.mkdir(mode=0o700)
    with open(os.open(folder / "lock.mdb", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.write(bytes(64 * (_READERS + 2)))  # a header, and a cache line for each reader


class Tables(dict[str, Table]):
    """The tables of one transaction, each opened on first use."""

    def __init__(self, transaction: "lmdb.Transaction[bytes]", handles: dict[str, Any]) -> None:
        self.transaction = transaction
        self._handles = handles

    def __missing__(self, name: str) -> Table:
        table = self[name] = Table(self.transaction, self._handles[name])
        return table


class Database:
    """Shared by all threads of a process, since LMDB allows one environment per file.

    The environment is opened on demand, so `close` only costs other users a moment.
    """

    _known: ClassVar[dict[Path, "Database"]] = {}

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.file = folder / "data.mdb"
        self._environment: lmdb.Environment | None = None
        self._seal = Seal(self.file)
        self._handles: dict[str, Any] = {}
        self._headroom = _HEADROOM
        self._changed = threading.Condition()  # guards the environment, and all below
        self._users: list[int] = []  # a thread for each transaction
        self._reopening = 0  # threads that wait for the transactions to end, which bars new ones
        self._should_close = False

    @classmethod
    def at(cls, folder: Path) -> "Database":
        return cls._known.setdefault(folder, cls(folder))

    def close(self) -> None:
        """Now, or when the last transaction ends. It never waits, so a finalizer may call it."""
        self._should_close = True
        if self._changed.acquire(blocking=False):
            try:
                if not (self._users or self._reopening):
                    self._close()
            finally:
                self._changed.release()

    @classmethod
    def find_damage(cls) -> DamagedStoreError | None:
        """In any database that this process has open. It does without LMDB."""
        for database in list(cls._known.values()):
            if (database._users or database._reopening) and (
                problems := verify_pages(database.file)
            ):
                return damaged(database.folder.parent, problems[0])
        return None

    def _close(self) -> None:
        environment, self._environment, self._should_close = self._environment, None, False
        if environment:
            environment.close()

    @classmethod
    def create(cls, folder: Path) -> "Database":
        _make_folder(folder)
        database = cls.at(folder)
        with database._errors(), database._seal.opened(), database._changed:
            database._reopen(write=True, create=True)
        sync_folder(folder)
        return database

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Tables]:
        """Commits unless the body raises. A thread must not write while it reads."""
        if problems := self._seal.problems():
            raise damaged(self.folder.parent, problems[0])
        with self._errors(), self._seal.opened() if write else nullcontext():
            thread = threading.get_ident()
            with self._changed:
                self._changed.wait_for(lambda: not self._reopening or thread in self._users)
                transaction = self._begin(write, thread)
            try:
                with transaction:
                    yield Tables(transaction, self._handles)
            finally:
                with self._changed:
                    self._users.remove(thread)
                    if self._should_close and not self._users:
                        self._close()
                    self._changed.notify_all()

    def copy_to(self, folder: Path) -> "Database":
        """The last commit, without its free pages. Writers go on meanwhile."""
        _make_folder(folder)
        copy = Database.at(folder)
        with self.transaction() as tables, copy._seal.opened():
            assert self._environment
            with open(os.open(copy.file, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                self._environment.copyfd(file.fileno(), compact=True, txn=tables.transaction)
                os.fsync(file.fileno())
        sync_folder(folder)
        return copy

    def rewrite_to(self, folder: Path) -> "Database":
        """Like `copy_to`, but row by row: a copied page keeps deleted keys and bits of values."""
        copy = Database.create(folder)
        copy._headroom += self.file.stat().st_size // 2
        with self.transaction() as source:
            for name, handle in self._handles.items():
                rows, added = iter(source.transaction.cursor(handle)), _ROWS_PER_COMMIT
                while added == _ROWS_PER_COMMIT:
                    with copy.transaction(write=True) as target:
                        cursor = target.transaction.cursor(copy._handles[name])
                        _, added = cursor.putmulti(islice(rows, _ROWS_PER_COMMIT), append=True)
        copy._headroom = _HEADROOM
        return copy

    def bytes_in_use(self) -> int:
        with self.transaction() as tables:
            stats = [tables.transaction.stat(handle) for handle in self._handles.values()]
        return sum(
            s["psize"] * (s["branch_pages"] + s["leaf_pages"] + s["overflow_pages"]) for s in stats
        )

    def _begin(self, write: bool, thread: int) -> "lmdb.Transaction[bytes]":
        while True:
            self._users.append(thread)  # first, so that no finalizer closes the environment
            try:
                environment = self._environment
                if environment and (not write or self._has_room(environment)):
                    if write:
                        environment.reader_check()  # a killed reader would pin old pages for ever
                    return environment.begin(write=write)
            except lmdb.MapResizedError:
                pass
            except BaseException:
                self._users.remove(thread)
                raise
            self._users.remove(thread)
            self._reopen(write)

    def _has_room(self, environment: lmdb.Environment) -> bool:
        free = environment.info()["map_size"] - self.file.stat().st_size
        return not environment.flags()["readonly"] and free >= self._headroom // 2

    def _reopen(self, write: bool, create: bool = False) -> None:
        self._reopening += 1
        try:
            self._changed.wait_for(lambda: not self._users)
            self._close()
            self._environment = self._open(write, create)
        finally:
            self._reopening -= 1
            self._changed.notify_all()

    def _open(self, write: bool, create: bool) -> lmdb.Environment:
        """Readers open read-only, because opening tables for writing waits for the writer."""
        size = 0 if create else self.file.stat().st_size
        environment = lmdb.open(
            str(self.folder),
            map_size=size + max(size // 2, self._headroom),
            max_dbs=len(TABLES),
            max_readers=_READERS,
            readonly=not write,
            create=False,
            mode=0o600,
            lib_version=0,
        )
        try:
            if create:  # in one transaction, since each commit waits for the disk
                with environment.begin(write=True) as transaction:
                    for name in TABLES:
                        environment.open_db(name.encode(), transaction)
            self._handles = {
                name: environment.open_db(name.encode(), create=False) for name in TABLES
            }
        except lmdb.Error:
            environment.close()
            raise
        return environment

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except lmdb.MapFullError:
            self._headroom *= 2
            raise MapFull from None
        except DAMAGE as error:
            raise damaged(self.folder.parent, error) from error
        except lmdb.DiskError as error:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        except lmdb.Error as error:
            raise StoreError(f"cannot use the store in {self.folder.parent}: {error}") from error
