"""Locks between processes. The kernel releases them when their holder dies."""

import errno
import fcntl
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lisd.model.errors import StoreError

_holders: set[tuple[int, Path]] = set()  # of writer locks: a thread and a store


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Hold a lock file. Raises BlockingIOError rather than wait."""
    with ExitStack() as stack:
        try:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            if error.errno != errno.EROFS:  # there, as on a backup's disk, nobody writes
                raise
        else:
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


@contextmanager
def writer_lock(store: Path) -> Iterator[None]:
    """Guards the journal, the pointer and every database of a store.

    The next writer waits inside a turnstile. A bulk load must pass it between two batches, so
    it cannot take the lock back from under `lisd tag`. A thread that holds the lock may take it
    again.
    """
    holder = threading.get_ident(), store
    with ExitStack() as stack:
        if holder not in _holders:
            with locked(store / "turnstile.lock"):
                stack.enter_context(locked(store / "writer.lock"))
            _holders.add(holder)
            stack.callback(_holders.discard, holder)
        yield


def writer_waits(store: Path) -> bool:
    """For the holder of the writer lock: whether another wants it."""
    return _is_held(store / "turnstile.lock")


def _is_held(path: Path) -> bool:
    try:
        with locked(path, wait=False):
            return False
    except BlockingIOError:
        return True


@contextmanager
def daemon_lock(store: Path) -> Iterator[None]:
    """Held by the one daemon of a store for as long as it runs."""
    with ExitStack() as stack:
        with locked(store / "daemon-probe.lock"):
            try:
                stack.enter_context(locked(store / "daemon.lock", wait=False))
            except BlockingIOError:
                pid = (store / "daemon.lock").read_text()
                raise StoreError(f"a daemon (process {pid}) already serves {store}") from None
            (store / "daemon.lock").write_text(str(os.getpid()))
        yield


def daemon_runs(store: Path) -> bool:
    """The probe's own lock keeps a starting daemon from mistaking it for a rival."""
    with locked(store / "daemon-probe.lock"):
        return _is_held(store / "daemon.lock")
