"""Functions for tests to run in workers, which import them by name."""

import os
import re
import signal
import time
from pathlib import Path

from lisd.model.reasons import Cause, UnreadableError


def act(item):
    """Misbehave as the item says, or else give it back with the process's id."""
    match item:
        case "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        case "hang":
            re.match(r"(a+)+b", "a" * 99)  # holds the GIL
        case "hog":
            bytearray(1 << 30)
        case "refuse":
            raise UnreadableError("needs a password", Cause.LOCKED)
        case "raise":
            raise KeyError("bug")
        case Path():  # a FIFO: say who is about to hang
            item.write_text(str(os.getpid()))
            act("hang")
    return item, os.getpid()


def in_steps(item):
    """Take as many steps as the item says, or misbehave after one. Gives the time of its end."""
    for _ in range(item if isinstance(item, int) else 1):
        yield
    act(item)
    return time.monotonic_ns()
