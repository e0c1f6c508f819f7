"""Speaking to systemd: notifications, and log lines that suit the journal."""

import logging
import os
import socket
import sys
from contextlib import suppress

_PRIORITIES = {logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}


def notify(*assignments: str) -> None:
    """As sd_notify(3). Does nothing unless systemd is listening."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        address = "\0" + address[1:] if address.startswith("@") else address
        message = "\n".join(map(_one_line, assignments)).encode()
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection:
            connection.sendto(message, socket.MSG_DONTWAIT, address)


def watchdog_seconds() -> float | None:
    """How often systemd wants a sign of life."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    return int(microseconds) / 2e6 if microseconds.isdecimal() else None


def _one_line(text: str) -> str:
    """A file name must not start a line of its own or speak to the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if os.environ.get("JOURNAL_STREAM"):
            prefix = f"<{_PRIORITIES.get(record.levelno, 3)}>"
        else:
            prefix = self.formatTime(record, "%H:%M:%S ")
        return prefix + _one_line(record.getMessage())


def log_to_stderr(logger: logging.Logger) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
