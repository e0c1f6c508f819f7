"""A message in place of a death by signal.

The store notices when another program has changed its file, but not when the disk itself has.
LMDB answers a rotten page with a signal, which Python's own handlers come too late for.
"""

import ctypes
import os
import signal

_MESSAGE = (
    b"lisd: stopped by a fatal signal, most likely from a damaged database. "
    b"Run `lisd check`; `lisd rebuild` restores the index and keeps your tags.\n"
)


@ctypes.CFUNCTYPE(None, ctypes.c_int)  # type: ignore[untyped-decorator]
def _handler(number: int) -> None:
    os.write(2, _MESSAGE)
    os._exit(1)


def explain_crashes() -> None:
    for number in (signal.SIGBUS, signal.SIGSEGV, signal.SIGABRT):
        ctypes.CDLL(None).signal(number, _handler)
