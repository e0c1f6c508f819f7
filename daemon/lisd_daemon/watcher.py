"""File-system events for one indexed folder. An event is only a hint about where to look."""

import logging
import math
import os
import re
import time

from watchdog import events
from watchdog.observers import Observer

from lisd.model.settings import IGNORE_FILE
from lisd_daemon.hints import Hints

log = logging.getLogger("lisd")

# Without a filter, lisd's own reading would come back as events.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileAttribEvent),
    *(events.FileMovedEvent, events.FileDeletedEvent, events.EventsLostEvent),
    *(events.DirCreatedEvent, events.DirAttribEvent, events.DirMovedEvent, events.DirDeletedEvent),
]
_RESHAPING = (events.DirMovedEvent, events.DirDeletedEvent, events.DirAttribEvent)
_RESHAPED_SECONDS = 1.0  # without such an event, after which the folders count as settled
_REMOTE = re.compile(r"nfs\d?|cifs|smb3|9p|afs|ceph|vboxsf|virtiofs|drvfs|fuse\..*")


def identity(folder: str) -> tuple[int, int] | None:
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino


class Watcher(events.FileSystemEventHandler):
    """Where events cannot be relied on, `must_poll` tells the daemon to look for itself."""

    def __init__(self, folder: str, store: str, hints: Hints, poll: bool) -> None:
        self.folder = folder
        self.must_poll = poll
        self._store = store + "/"
        self._hints = hints
        self._identity = identity(folder)
        self._observer = Observer()
        self._started = False
        self._reshaped_at = math.inf
        if poll or self._identity is None:
            return
        if kind := _remote_kind(self._identity[0]):
            self.fall_back(f"changes made on other machines send no events ({kind})")
        try:
            self._observer.schedule(self, folder, recursive=True, event_filter=_EVENTS)
            self._observer.start()
            self._started = True
        except OSError as error:
            self.fall_back(str(error))

    def fall_back(self, reason: str) -> None:
        if not self.must_poll:
            limit = "; raise fs.inotify.max_user_watches" if "limit" in reason else ""
            log.warning("Polling %s, since %s%s", self.folder, reason, limit)
        self.must_poll = True

    def dispatch(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        if isinstance(event, events.EventsLostEvent):
            log.warning("Events were lost in %s; rescanning it", self.folder)
            paths = [self.folder]
        elif event.is_synthetic or all(path.startswith(self._store) for path in paths):
            return  # a synthetic event follows one for a folder above it
        elif isinstance(event, _RESHAPING):
            self._reshaped_at = time.monotonic()
        rules = "/" + os.fsdecode(IGNORE_FILE)
        self._hints.add(*(path.removesuffix(rules) for path in paths))

    def is_stale(self) -> bool:
        """Whether the folder has been replaced, has come or gone, or the watch has died."""
        threads = (self._observer, *self._observer.emitters) if self._started else ()
        return identity(self.folder) != self._identity or not all(t.is_alive() for t in threads)

    def may_have_gaps(self) -> bool:
        """watchdog loses subfolders that move in quick succession, and skips unreadable ones."""
        return not self.must_poll and time.monotonic() > self._reshaped_at + _RESHAPED_SECONDS

    def stop(self) -> None:
        self._observer.stop()


def _remote_kind(device: int) -> str | None:
    """The type of the device's file system, if others can change it unnoticed."""
    try:
        with open("/proc/self/mountinfo", errors="replace") as mounts:
            for mount in mounts:
                if mount.split()[2] == f"{os.major(device)}:{os.minor(device)}":
                    kind = mount.partition(" - ")[2].split()[0]
                    return kind if _REMOTE.fullmatch(kind) else None
    except FileNotFoundError:
        pass
    return None
