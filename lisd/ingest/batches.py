"""Committing a stream of steps in batches, and counting what they did."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain

from lisd.ingest.commit import Outcome, Result
from lisd.ingest.progress import Progress
from lisd.ingest.writer import Writer, write_each
from lisd.model.marks import Place
from lisd.store.chunks import CHUNK
from lisd.store.documents import Entry
from lisd.store.postings import room_in_chunk
from lisd.store.store import Store

Step = Callable[[Writer], Result]

_BATCH_BYTES = 8 << 20  # of words
_HARMLESS_BYTES = 1 << 19  # of words. A smaller document is not to blame for a lack of memory.
# Of waiting for readers. A large job gains most from batches that complete a chunk of postings.
# But once the readers are done, the writer works alone, so the last batches are smaller.
_LONG_SECONDS = 2.0
_SHORT_SECONDS = 0.1
_SHARE = 4  # a small batch is large enough if at most so many more would follow


@dataclass
class Totals:
    counts: Counter[Outcome] = field(default_factory=Counter)
    arrived: list[Place] = field(default_factory=list)  # documents with new text
    skipped: list[Entry] = field(default_factory=list)
    unavailable: dict[bytes, str] = field(default_factory=dict)
    is_unfinished: bool = False

    def add_later(self, later: "Totals") -> None:
        """Take in a second reading of some documents, which overrides what was said of them."""
        counted = {place.address for place in self.arrived}
        again = {place.address for place in later.arrived}
        self.counts[Outcome.ADDED] += later.counts[Outcome.ADDED]
        self.counts[Outcome.UPDATED] += max(later.counts[Outcome.UPDATED] - len(again & counted), 0)
        again.update(entry.place.address for entry in later.skipped)
        self.skipped = [e for e in self.skipped if e.place.address not in again] + later.skipped
        self.arrived += later.arrived


class Batches:
    def __init__(self, store: Store, progress: Progress) -> None:
        self.totals = Totals()
        self._store = store
        self._progress = progress

    def commit(
        self,
        stage: str,
        steps: Iterable[tuple[Step, int]],
        total: int,
        instead: Callable[[int], Step] | None = None,
    ) -> None:
        """Steps, each with its size, are gathered first: no lock is held while readers work.

        If memory runs out, the largest step gives way to `instead` of its number.
        """
        batch: dict[int, tuple[Step, int]] = {}
        size, start, room = 0, 0.0, 0
        for done, (step, step_size) in enumerate(steps, 1):
            if not batch:
                size, start, room = 0, time.monotonic(), self._room()
            batch[done - 1] = step, step_size
            size += step_size
            self._progress(stage, done, total)
            left = total - done
            is_ending = total < 2 * CHUNK or len(batch) + left <= room
            patience = (
                _SHORT_SECONDS if is_ending and len(batch) * _SHARE >= left else _LONG_SECONDS
            )
            is_full = len(batch) >= room or size > _BATCH_BYTES
            if not left or is_full or time.monotonic() > start + patience:
                self._write(batch, instead)
                batch.clear()

    def _write(
        self, batch: dict[int, tuple[Step, int]], instead: Callable[[int], Step] | None
    ) -> None:
        while True:
            try:
                self._count(write_each(self._store, [step for step, _ in batch.values()]))
                return
            except MemoryError:
                largest = max(batch, key=lambda number: batch[number][1])
                if instead is None or batch[largest][1] < _HARMLESS_BYTES:
                    raise
                batch[largest] = instead(largest), 0

    def _room(self) -> int:
        with self._store.read() as snapshot:
            return room_in_chunk(snapshot.id_limit)

    def _count(self, results: list[Result]) -> None:
        for outcome, entry in chain.from_iterable(results):
            self.totals.counts[outcome] += 1
            if entry.reason and outcome not in (Outcome.MOVED, Outcome.REMOVED):
                self.totals.skipped.append(entry)
            if outcome in (Outcome.ADDED, Outcome.UPDATED):
                self.totals.arrived.append(entry.place)
