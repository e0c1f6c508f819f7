"""Keeping the daemon small while it rests."""

import ctypes
import gc
import os
import sys
from contextlib import suppress

_OURS = "LISD_CHOSE_ALLOCATOR"


def restart_on_system_allocator() -> None:
    """Start this process again, since Python reads its choice of allocator only at the start.

    Its own allocator keeps a whole megabyte for one surviving object, which after a bulk load
    doubles the daemon's size. Reading processes are short-lived, and keep that faster one.
    """
    if os.environ.pop(_OURS, None):
        del os.environ["PYTHONMALLOC"]
    elif "PYTHONMALLOC" not in os.environ:
        environment = os.environ | {"PYTHONMALLOC": "malloc", _OURS: "1"}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)


def give_back_memory() -> None:
    gc.collect()
    with suppress(AttributeError):  # glibc keeps freed memory unless it is asked not to
        ctypes.CDLL(None).malloc_trim(0)
