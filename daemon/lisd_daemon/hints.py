"""Paths where something has happened, held back until their files have settled."""

import os
import stat
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

QUIET_SECONDS = 0.12  # without an event, after which a file counts as written
PATIENCE_SECONDS = 15.0  # a file that never rests is read this often
_MOST_PATHS = 10_000  # beyond this, looking everywhere is cheaper
EVERYWHERE = "/"

# A change has the whole file read again. So each reading earns it a rest, by its size, and it waits
# once it is owed more than it may be. A log of 1 MB is then read three times, and once a minute.
_BYTES_PER_SECOND = 16 << 10
_LONGEST_REST = 60.0
_MOST_OWED = 2 * _LONGEST_REST


@dataclass(slots=True)
class _Activity:
    first: float
    last: float
    earliest: float = 0.0

    @property
    def due(self) -> float:
        return max(min(self.last + QUIET_SECONDS, self.first + PATIENCE_SECONDS), self.earliest)


class Hints:
    """Watchers add paths from their threads, and the daemon takes them."""

    def __init__(self) -> None:
        self._activity: dict[str, _Activity] = {}
        self._rested_at: dict[str, float] = {}  # when each file will be owed no rest
        self._wakes_at = 0.0  # when `take` will look again by itself
        self._changed = threading.Condition()

    def add(self, *paths: str) -> None:
        """Paths given together, such as the two ends of a move, are taken together."""
        now = time.monotonic()
        with self._changed:
            if len(self._activity) > _MOST_PATHS or EVERYWHERE in self._activity:
                first = min(activity.first for activity in self._activity.values())
                self._activity, paths = {EVERYWHERE: _Activity(first, now)}, ()
            earlier = (self._activity[path] for path in paths if path in self._activity)
            activity = next(earlier, _Activity(now, now))
            activity.last = now
            activity.earliest = 0.0  # a move or a deletion needs no reading
            if len(paths) == 1 and paths[0] in self._rested_at and os.path.exists(paths[0]):
                activity.earliest = self._rested_at[paths[0]] - _MOST_OWED
            self._activity.update(dict.fromkeys(paths, activity))
            if activity.due < self._wakes_at:
                self._wakes_at = activity.due
                self._changed.notify()

    def are_ready(self) -> bool:
        with self._changed:
            return any(activity.due <= time.monotonic() for activity in self._activity.values())

    def take(self, timeout: float) -> list[str]:
        """The settled paths, waiting at most `timeout` for some."""
        deadline = time.monotonic() + timeout
        with self._changed:
            while True:
                now = time.monotonic()
                settled = [path for path, activity in self._activity.items() if activity.due <= now]
                if settled or now >= deadline:
                    for path in settled:
                        del self._activity[path]
                    self._owe_rest(settled, now)
                    return settled
                due = min((activity.due for activity in self._activity.values()), default=deadline)
                self._wakes_at = min(due, deadline)
                self._changed.wait(self._wakes_at - now)

    def _owe_rest(self, paths: list[str], now: float) -> None:
        self._rested_at = {path: at for path, at in self._rested_at.items() if at > now}
        for path in paths:
            with suppress(OSError):
                if stat.S_ISREG((status := os.stat(path)).st_mode):
                    rest = min(status.st_size / _BYTES_PER_SECOND, _LONGEST_REST)
                    self._rested_at[path] = self._rested_at.get(path, now) + rest
