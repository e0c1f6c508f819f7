"""Paths where something has happened, held back until their files have settled."""

import threading
import time
from dataclasses import dataclass

QUIET_SECONDS = 0.12  # without an event, after which a file counts as written
PATIENCE_SECONDS = 15.0  # a file that never rests is read this often
_MOST_PATHS = 10_000  # beyond this, looking everywhere is cheaper
EVERYWHERE = "/"


@dataclass(slots=True)
class _Activity:
    first: float
    last: float

    @property
    def due(self) -> float:
        return min(self.last + QUIET_SECONDS, self.first + PATIENCE_SECONDS)


class Hints:
    """Watchers add paths from their threads, and the daemon takes them."""

    def __init__(self) -> None:
        self._activity: dict[str, _Activity] = {}
        self._changed = threading.Condition()

    def add(self, *paths: str) -> None:
        """Paths given together, such as the two ends of a move, are taken together."""
        now = time.monotonic()
        with self._changed:
            if len(self._activity) > _MOST_PATHS or EVERYWHERE in self._activity:
                first = min(activity.first for activity in self._activity.values())
                self._activity, paths = {EVERYWHERE: _Activity(first, now)}, ()
            elif not self._activity:
                self._changed.notify()
            earlier = (self._activity[path] for path in paths if path in self._activity)
            activity = next(earlier, _Activity(now, now))
            activity.last = now
            self._activity.update(dict.fromkeys(paths, activity))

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
                    return settled
                due = min((activity.due for activity in self._activity.values()), default=deadline)
                self._changed.wait(min(due, deadline) - now)
