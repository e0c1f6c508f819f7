"""Noticing that something other than lisd has changed a database file.

LMDB trusts its file: a truncated one kills the process with SIGBUS, a zeroed page with SIGABRT.
So each writer notes the file's size and change time when it is done. If they differ later, the
pages are verified, without LMDB, before any is used.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_OPEN = b"open".ljust(40)


class Seal:
    def __init__(self, file: Path) -> None:
        self._file = os.fspath(file)
        self._seal = os.fspath(file.with_name("seal"))
        self._trusted = b""

    def problems(self) -> list[str]:
        """What is wrong with the file. Costs one `stat` as long as nothing has changed."""
        if self._state() == self._trusted:
            return []
        sealed = self._read()
        state = self._state()
        if state.startswith(b"0 "):  # LMDB would take it for a new, empty database
            return ["its file is missing or empty"]
        if sealed not in (state, _OPEN) and sealed == self._read():
            problems = verify_pages(self._file)
            if self._state() == state:  # else a writer has come, which verified the file first
                if problems:
                    return problems
                self._write(state)
        self._trusted = state
        return []

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Around a write. A killed writer leaves the seal open, but LMDB's file whole."""
        self._write(_OPEN)
        try:
            yield
        finally:
            self._trusted = self._state()
            self._write(self._trusted)

    def _state(self) -> bytes:
        try:
            status = os.stat(self._file)
        except FileNotFoundError:
            return b"0 "
        return f"{status.st_size} {status.st_ctime_ns}".encode().ljust(len(_OPEN))

    def _read(self) -> bytes:
        with suppress(FileNotFoundError), open(self._seal, "rb", buffering=0) as seal:
            return seal.read(len(_OPEN))
        return b""

    def _write(self, state: bytes) -> None:
        """In place, which needs no new space. If it fails, the only cost is a verification."""
        with suppress(OSError):
            descriptor = os.open(self._seal, os.O_WRONLY | os.O_CREAT, 0o600)
            with open(descriptor, "wb", buffering=0) as seal:
                seal.write(state)


def verify_pages(file: str | Path) -> list[str]:
    """Reads every page. A write at the same time can cause false alarms, but hide no damage."""
    from lmdb.verify import VerifyError, verify

    try:
        problems: list[str] = verify(os.fspath(file), subdir=False)  # type: ignore[no-untyped-call]
    except (VerifyError, OSError) as error:
        return [str(error)]
    return problems
