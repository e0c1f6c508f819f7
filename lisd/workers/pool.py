"""An executor whose workers can be lost one at a time.

ProcessPoolExecutor and loky fail every task in flight when one worker dies, and cannot end a task
that hangs. pebble can, but through multiprocessing, which runs the caller's main script again and
leaves a resource tracker behind.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, ParamSpec, TypeVar

from lisd.workers.process import Worker, WorkerLostError, WorkerStartError

P = ParamSpec("P")
R = TypeVar("R")

USUAL_MOST = 8  # of short texts, the one process that commits cannot keep up with more
MEMORY = 4 << 30
IDLE_SECONDS = 5.0
_PATIENCE = 0.5  # seconds of waiting for results, for each further process


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, slots=True, eq=False)
class _Task:
    future: Future[Any]
    call: object  # pickled only when its turn comes, since waiting tasks may share large parts
    seconds: float | None
    is_long: bool


class LocalWorkers(Executor):
    """Up to `count` processes (None or 0: one per core) or `most`, each allowed `memory` bytes.

    A process starts when a task finds none free, and ends after `idle_seconds` without work.
    More than USUAL_MOST need a core each; for `submit_within`, also a wait in `result`.
    A task whose process dies raises WorkerLostError; other tasks do not notice.
    """

    def __init__(
        self,
        count: int | None = None,
        *,
        most: int | None = None,
        memory: int = MEMORY,
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        wanted = min(count, max(cores(), USUAL_MOST)) if count else min(cores(), USUAL_MOST)
        self.count = min(wanted, most or wanted)
        self._memory = memory
        self._idle_seconds = idle_seconds
        self._changed = threading.Condition()  # guards everything below
        self._tasks: deque[_Task] = deque()
        self._threads: set[threading.Thread] = set()  # each serves one worker
        self._workers: set[Worker] = set()
        self._running: set[_Task] = set()
        self._further = 0.0  # processes that may run beside the usual ones
        self._closed = False

    def submit(self, fn: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Future[R]:
        self._allow(1)
        return self.submit_within(None, partial(fn, *args, **kwargs))

    def submit_within(
        self, seconds: float | None, call: Callable[[], R], is_long: bool = False
    ) -> Future[R]:
        """Like `submit`, but the task raises TooSlowError once it has run for `seconds`."""
        task = _Task(Future(), call, seconds, is_long)
        with self._changed:
            if self._closed:
                raise RuntimeError("cannot schedule new futures after shutdown")
            self._tasks.append(task)
            self._changed.notify()
            self._staff()
        return task.future

    def result(self, future: Future[R]) -> R:
        """The longer callers wait here, the more processes are worth their memory."""
        while not future.done():
            start = time.monotonic()
            with suppress(TimeoutError):
                future.exception(_PATIENCE)
            self._allow((time.monotonic() - start) / _PATIENCE)
        return future.result()

    def _allow(self, more: float) -> None:
        with self._changed:
            self._further += more
            self._staff()

    def _staff(self) -> None:
        allowed = min(self.count, USUAL_MOST + int(self._further))
        if len(self._threads) < min(allowed, len(self._running) + len(self._tasks)):
            thread = threading.Thread(target=self._serve, name="lisd-worker", daemon=True)
            try:
                thread.start()
            except RuntimeError as error:  # as under a low `ulimit -v`
                raise WorkerStartError(f"cannot start a reading process: {error}") from error
            self._threads.add(thread)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End every process now. Unlike other executors, this always abandons unfinished tasks."""
        with self._changed:
            self._closed = True
            while self._tasks:
                self._tasks.pop().future.cancel()
            for worker in self._workers:
                worker.kill()
            self._changed.notify_all()
            threads = list(self._threads)
        if wait:
            for thread in threads:
                thread.join()

    def _serve(self) -> None:
        worker = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tasks or self._closed, self._idle_seconds)
                if not self._tasks:
                    self._retire(worker)
                    self._further = 0.0
                    self._threads.discard(threading.current_thread())
                    return
                task = self._next()
                if not task.future.set_running_or_notify_cancel():
                    continue
                self._running.add(task)
            try:
                worker = worker or self._start()
                result, error = worker.call(task.call, task.seconds)
            except Exception as failure:
                self._retire(worker)
                worker, result, error = None, None, failure
            with self._changed:
                self._running.remove(task)
                if self._closed and isinstance(error, WorkerLostError | WorkerStartError):
                    error = RuntimeError("the workers were shut down")  # no fault of the task
            if error is None:
                task.future.set_result(result)
            else:
                task.future.set_exception(error)
            del task, result  # an idle thread must not hold a large document

    def _next(self) -> _Task:
        """A long task that started last would leave the other workers idle. One keeps the order."""
        if sum(task.is_long for task in self._running) < self.count - 1:
            for task in self._tasks:
                if task.is_long:
                    self._tasks.remove(task)
                    return task
        return self._tasks.popleft()

    def _start(self) -> Worker:
        try:
            worker = Worker(self._memory)
        except OSError as error:
            raise WorkerStartError(f"cannot start a worker process ({error.strerror})") from error
        with self._changed:
            self._workers.add(worker)
            if self._closed:
                worker.kill()
        return worker

    def _retire(self, worker: Worker | None) -> None:
        if worker is not None:
            with self._changed:
                self._workers.remove(worker)
                worker.close()
