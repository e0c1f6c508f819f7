"""A progress bar on standard error, for work that turns out to take a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_FIRST_SECONDS = 0.3
_EVERY_SECONDS = 0.1


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function to call with a stage, the steps done and their total."""
    due = time.monotonic() + _FIRST_SECONDS if sys.stderr.isatty() else float("inf")

    @cache
    def bar() -> "Progress":
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        made = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
        made.add_task("")
        return stack.enter_context(made)

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _EVERY_SECONDS
            task = bar().task_ids[0]
            bar().update(task, description=stage, completed=done, total=total, refresh=True)

    with ExitStack() as stack:
        yield report
