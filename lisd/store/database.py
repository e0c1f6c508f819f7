"""One LMDB environment: opening it safely, growing it, and its transactions."""

import errno
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import lmdb

from lisd.model.errors import DamagedStoreError, StoreError
from lisd.store.journal import sync_folder
from lisd.store.records import BadRecordError
from lisd.store.schema import TABLES
from lisd.store.seal import Seal
from lisd.store.table import Table

_HEADROOM = 256 << 20
_READERS = 1024
_DAMAGE = (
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
    """Shared by all threads of a process, since LMDB allows one environment per file."""

    _opened: "WeakValueDictionary[Path, Database]" = WeakValueDictionary()  # noqa: RUF012
    _opening = threading.Lock()

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.file = folder / "data.mdb"
        self._environment: lmdb.Environment | None = None
        self._seal = Seal(self.file)
        self._handles: dict[str, Any] = {}
        self._headroom = _HEADROOM
        self._active = 0
        self._idle = threading.Condition()

    def __del__(self) -> None:
        if self._environment:
            self._environment.close()

    @classmethod
    def at(cls, folder: Path) -> "Database":
        with cls._opening:
            return cls._opened.setdefault(folder, cls(folder))

    @classmethod
    def create(cls, folder: Path) -> "Database":
        _make_folder(folder)
        database = cls.at(folder)
        with database._errors(), database._seal.opened(), database._idle:
            database._open(write=True, create=True)
        sync_folder(folder)
        return database

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Tables]:
        """Commits unless the body raises. A thread must not nest transactions."""
        if problems := self._seal.problems():
            raise damaged(self.folder.parent, problems[0])
        with self._errors(), self._seal.opened() if write else nullcontext():
            with self._idle:
                transaction = self._begin(write)
                self._active += 1
            try:
                with transaction:
                    yield Tables(transaction, self._handles)
            finally:
                with self._idle:
                    self._active -= 1
                    self._idle.notify_all()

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

    def bytes_in_use(self) -> int:
        with self.transaction() as tables:
            stats = [tables.transaction.stat(handle) for handle in self._handles.values()]
        return sum(
            s["psize"] * (s["branch_pages"] + s["leaf_pages"] + s["overflow_pages"]) for s in stats
        )

    def _begin(self, write: bool) -> "lmdb.Transaction[bytes]":
        environment = self._environment
        if environment is None or (write and not self._has_room(environment)):
            environment = self._open(write)
        if write:
            environment.reader_check()  # a killed reader would pin old pages for ever
        while True:
            try:
                return environment.begin(write=write)
            except lmdb.MapResizedError:
                environment = self._open(write)

    def _has_room(self, environment: lmdb.Environment) -> bool:
        free = environment.info()["map_size"] - self.file.stat().st_size
        return not environment.flags()["readonly"] and free >= self._headroom // 2

    def _open(self, write: bool, create: bool = False) -> lmdb.Environment:
        """Readers open read-only, because opening tables for writing waits for the writer."""
        self._idle.wait_for(lambda: not self._active)
        if self._environment:
            self._environment.close()
            self._environment = None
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
            self._handles = {
                name: environment.open_db(name.encode(), create=create) for name in TABLES
            }
        except lmdb.Error:
            environment.close()
            raise
        self._environment = environment
        return environment

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except lmdb.MapFullError:
            self._headroom *= 2
            raise MapFull from None
        except (*_DAMAGE, BadRecordError) as error:
            raise damaged(self.folder.parent, error) from error
        except lmdb.DiskError as error:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        except lmdb.Error as error:
            raise StoreError(f"cannot use the store in {self.folder.parent}: {error}") from error
