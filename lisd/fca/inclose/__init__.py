"""All concepts of a context as a stream, by In-Close, here or on an executor."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from lisd.fca.errors import LimitError
from lisd.fca.inclose.search import Search, encode
from lisd.fca.relation import Concept, Source, relation_of

if TYPE_CHECKING:
    from array import array
    from concurrent.futures import Executor

Rows = Sequence[Collection[int]]
Mined = tuple[tuple[int, ...], int]
T = TypeVar("T")

BATCH = 512  # concepts between returns to Python, which is where Ctrl-C is noticed
TASKS = 32
TASK_LIMIT = 2_000_000


def mine(rows: Rows, min_support: int = 1, executor: Executor | None = None) -> Iterator[Mined]:
    """Each intent that at least `min_support` rows hold, and at least one, with its support.

    A row is one object's distinct attribute numbers, which may be sparse. Neither the stream
    nor an intent is in any order. A task of an executor returns its concepts all at once, so
    it raises `LimitError` past `TASK_LIMIT` of them.

    >>> sorted((sorted(intent), support) for intent, support in mine([[7, 900], [7]]))
    [([7], 2), ([7, 900], 1)]
    """
    task = _stream if executor is None else _collect
    return chain.from_iterable(map_branches(task, rows, min_support, executor))


def concepts(
    context: Source, min_support: int = 0, executor: Executor | None = None
) -> Iterator[Concept]:
    """Each concept with at least `min_support` objects; by default all, the bottom included."""
    context = relation_of(context)
    for intent, support in mine(context.rows, min_support, executor):
        yield Concept(context.attribute_names(intent), support, context)
    if min_support < 1 and all(len(row) < len(context.attributes) for row in context.rows):
        yield Concept(context.attributes, 0, context)


@dataclass(frozen=True)
class Branches:
    """A picklable share of the search: top-level branches that depend on no others."""

    table: array[int]
    attributes: list[int]
    min_support: int
    part: int
    parts: int

    def search(self) -> Search:
        return Search(self.table, self.attributes, self.min_support, self.part, self.parts)


def map_branches(
    task: Callable[[Branches], T], rows: Rows, min_support: int, executor: Executor | None
) -> Iterator[T]:
    """The results of `task` on shares of the search that together find each concept once."""
    table, attributes = encode(rows)
    if executor is None:
        return iter([task(Branches(table, attributes, min_support, 0, 1))])
    parts = min(TASKS, len(attributes) + 1)
    shares = [Branches(table, attributes, min_support, part, parts) for part in range(parts)]
    return executor.map(task, shares)


def _stream(branches: Branches) -> Iterable[Mined]:
    return chain.from_iterable(_batches(branches.search()))


def _batches(search: Search) -> Iterator[list[Mined]]:
    while batch := search.advance(BATCH):
        yield batch


def _collect(branches: Branches) -> Iterable[Mined]:
    found = list(islice(_stream(branches), TASK_LIMIT + 1))
    if len(found) > TASK_LIMIT:
        raise LimitError(f"one task found more than {TASK_LIMIT:,} concepts")
    return found
