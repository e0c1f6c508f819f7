"""Map a function over many items, in order, with bounded memory and per-item failures."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import cache, partial
from types import GeneratorType
from typing import Any, Generic, TypeVar

from lisd.model.errors import LisdError
from lisd.model.reasons import NO_MEMORY, Cause, Reason, UnreadableError
from lisd.workers.pool import LocalWorkers
from lisd.workers.process import TooSlowError, WorkerLostError, WorkerStartError

T = TypeVar("T")
R = TypeVar("R")

SECONDS = 60.0  # for one item, plus a second for each BYTES_PER_SECOND of its size
BYTES_PER_SECOND = 1 << 20
# Work is weighed in bytes of input.
ITEM_WEIGHT = 512  # what an item costs whatever its size
GROUP_WEIGHT = 256 << 10  # tens of milliseconds: enough to hide the cost of a task
LONG_WEIGHT = 1 << 20  # such an item may start before its turn
FLIGHT_WEIGHT = 16 << 20  # seconds of work, to go on with while the consumer is busy
REMOTE_WIDTH = 32


@dataclass(frozen=True, slots=True)
class Failure:
    """Stands for the result of an item that raised, crashed, hung or ran out of memory."""

    reason: Reason


@dataclass(frozen=True, slots=True)
class _Flight(Generic[T, R]):
    items: list[T]
    weight: int
    future: Future[list[R | Failure]]
    last_try: bool


def run_each(
    executor: Executor,
    function: Callable[[T], Generator[None, None, R]] | Callable[[T], R],
    items: Iterable[T],
    size: Callable[[T], int] = lambda item: 0,
    *,
    seconds: float = SECONDS,
) -> Iterator[tuple[T, R | Failure]]:
    """Yield each item with `function(item)` or its Failure, in the order of `items`.

    `size` gives an item's bytes, which decide how items are grouped into tasks, how far the
    workers run ahead, and how much longer than `seconds` an item may take. `function` must be
    importable, and items and results picklable. On an executor other than LocalWorkers, such as a
    cluster's, each task goes on to a process on its own machine, so the same limits hold.

    If `function` is a generator, each `yield` lets the other items of its task catch up. So they
    can all ask the disk for their files before the first has to wait for one, which halves the
    time for small files that are not in the cache.
    """
    local = executor if isinstance(executor, LocalWorkers) else None
    width = local.count if local else REMOTE_WIDTH

    def launch(group: list[T], weight: int, last_try: bool = False) -> _Flight[T, R]:
        # A group is small, so it gets little time: a hang must not cost the full time twice.
        limit = seconds + weight / BYTES_PER_SECOND if len(group) == 1 else seconds / 6
        if local:
            future = local.submit_within(
                limit, partial(_run_group, function, group), weight > LONG_WEIGHT
            )
        else:
            future = executor.submit(_run_isolated, limit, function, group)
        return _Flight(group, weight, future, last_try)

    groups = _groups(items, size)
    flights: deque[_Flight[T, R]] = deque()
    load = 0
    try:
        while True:
            while (load < FLIGHT_WEIGHT or len(flights) <= width) and (due := next(groups, None)):
                flights.append(launch(*due))
                load += flights[-1].weight
            if not flights:
                return
            flight = flights.popleft()
            load -= flight.weight
            try:
                results = local.result(flight.future) if local else flight.future.result()
            except (WorkerLostError, MemoryError) as error:
                alone = len(flight.items) == 1
                if not (flight.last_try or (alone and isinstance(error, TooSlowError))):
                    # Trying again finds the culprit, and forgives a worker killed from outside.
                    again = [launch([one], size(one) + ITEM_WEIGHT, True) for one in flight.items]
                    flights.extendleft(reversed(again))
                    load += sum(retry.weight for retry in again)
                    continue
                results = [_failure(error)]
            yield from zip(flight.items, results, strict=True)
    finally:
        for flight in flights:
            flight.future.cancel()


def _groups(items: Iterable[T], size: Callable[[T], int]) -> Iterator[tuple[list[T], int]]:
    group: list[T] = []
    total = 0
    for item in items:
        weight = size(item) + ITEM_WEIGHT
        if group and total + weight > GROUP_WEIGHT:
            yield group, total
            group, total = [], 0
        group.append(item)
        total += weight
    if group:
        yield group, total


def _run_group(function: Callable[[T], object], group: list[T]) -> list[Any]:
    results = [_attempt(function, item) for item in group]
    while paused := [at for at, result in enumerate(results) if type(result) is GeneratorType]:
        for at in paused:
            results[at] = _attempt(_resume, results[at])
    return results


def _attempt(function: Callable[[T], object], item: T) -> Any:
    try:
        return function(item)
    except Exception as error:
        return _failure(error)


def _resume(steps: Generator[None, None, object]) -> object:
    try:
        next(steps)
    except StopIteration as end:
        return end.value
    return steps


def _run_isolated(seconds: float, function: Callable[[T], object], group: list[T]) -> list[Any]:
    workers = _machine_workers()
    return workers.result(workers.submit_within(seconds, partial(_run_group, function, group)))


@cache
def _machine_workers() -> LocalWorkers:
    """Never shut down: its processes end when they are idle."""
    return LocalWorkers(REMOTE_WIDTH)


def _failure(error: Exception) -> Failure:
    if isinstance(error, MemoryError):
        return Failure(NO_MEMORY)
    if isinstance(error, WorkerLostError):
        cause = Cause.TIME if isinstance(error, TooSlowError) else Cause.CRASH
        error = UnreadableError(str(error), cause)
    elif not isinstance(error, UnreadableError):
        failed = f"the reader failed ({type(error).__name__}: {str(error)[:200]})"
        # A library that cannot be loaded is a sign of too little memory, or of a broken install.
        may_pass = isinstance(error, OSError | ImportError | WorkerStartError)
        cause = Cause.IO if may_pass else Cause.DAMAGED
        error = UnreadableError(str(error) if isinstance(error, LisdError) else failed, cause)
    return Failure(error.reason)
