"""A message in place of a death by signal.

The store notices when another program has changed its file, but not when the disk itself has.
LMDB answers a rotten page with a signal, which Python's own handlers come too late for. The
database is blamed only if its pages then fail verification.
"""

import ctypes
import os
import signal

from lisd_cli.output import safe


@ctypes.CFUNCTYPE(None, ctypes.c_int)  # type: ignore[untyped-decorator]
def _handler(number: int) -> None:
    ctypes.CDLL(None).signal(number, None)  # a second one is fatal
    from lisd.store.database import Database

    damage = Database.find_damage()
    cause = damage or f"stopped by a fatal signal ({signal.strsignal(number)})"
    os.write(2, f"lisd: {safe(str(cause))}\n".encode(errors="replace"))
    os._exit(1 if damage else 128 + number)


def explain_crashes() -> None:
    for number in (signal.SIGBUS, signal.SIGSEGV, signal.SIGABRT):
        ctypes.CDLL(None).signal(number, _handler)
