"""How long work reports its progress and keeps to a limit."""

from collections.abc import Callable

from lisd.fca.errors import LimitError

MAX_STEPS = 5_000_000  # a step is about one concept visited

Progress = Callable[[int], object]
"""Called now and then with the number of steps done so far."""


class Budget:
    """Counts steps, reports them, and raises `LimitError` past the limit, if there is one."""

    def __init__(self, limit: int | None, progress: Progress | None = None) -> None:
        self.limit = limit
        self.progress = progress
        self.spent = 0

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self.limit is not None and self.spent > self.limit:
            raise LimitError(f"stopped after {self.limit:,} steps")
        if self.progress:
            self.progress(self.spent)
