"""The daemon's life: start, signals and stop."""

import logging
import os
import signal
import warnings
from collections.abc import Iterable
from typing import NoReturn

from lisd.library import Library
from lisd_daemon.loop import Loop
from lisd_daemon.systemd import log_to_stderr, notify

log = logging.getLogger("lisd")


def _stop(*_: object) -> NoReturn:
    """End here and now, as an exception could strike inside a lock's own code.

    Nothing needs unwinding: an unfinished transaction leaves no trace, and readers die with us.
    """
    notify("STOPPING=1")
    log.info("Stopped")
    os._exit(0)


def serve(library: Library, folders: Iterable[str]) -> None:
    """Follow the library's folders until SIGTERM or SIGINT ends the process."""
    log_to_stderr(log)
    warnings.filterwarnings("ignore", module="watchdog")  # of mixed-up watches, which are renewed
    with library.upkeep.as_the_daemon():
        loop = Loop(library)
        signal.signal(signal.SIGTERM, _stop)
        signal.signal(signal.SIGINT, _stop)
        signal.signal(signal.SIGHUP, lambda *_: loop.request_reload())
        loop.run(folders)
