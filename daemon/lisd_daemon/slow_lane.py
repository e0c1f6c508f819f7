"""The daemon's slow lane: one long job at a time, so that a new note never waits for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class SlowLane(Generic[T]):
    """Unlike an executor's, its thread does not keep a failed daemon alive."""

    def __init__(self) -> None:
        self._job: Future[T] | None = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[], T]) -> None:
        job = self._job = Future()

        def run() -> None:
            try:
                job.set_result(work())
            except Exception as error:
                job.set_exception(error)

        threading.Thread(target=run, name="lisd-slow-lane", daemon=True).start()

    def collect(self) -> T | None:
        """The result of a job that has ended. Raises what the job raised."""
        if self._job is None or not self._job.done():
            return None
        job, self._job = self._job, None
        return job.result()
