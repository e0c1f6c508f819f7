"""Committing a stream of steps in batches, and counting what they did."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain

from lisd.ingest.commit import Outcome, Result
from lisd.ingest.progress import Progress
from lisd.ingest.writer import Writer, write_each
from lisd.store.documents import Entry
from lisd.store.postings import room_in_chunk
from lisd.store.store import Store

Step = Callable[[Writer], Result]

_BATCH_BYTES = 8 << 20  # of words
_BATCH_SECONDS = 2.0  # of waiting for readers


@dataclass
class Tally:
    counts: Counter[Outcome] = field(default_factory=Counter)
    arrived: list[int] = field(default_factory=list)  # documents with new text
    skipped: list[Entry] = field(default_factory=list)
    unavailable: dict[bytes, str] = field(default_factory=dict)


class Batches:
    def __init__(self, store: Store, progress: Progress) -> None:
        self.tally = Tally()
        self._store = store
        self._progress = progress

    def commit(self, stage: str, steps: Iterable[tuple[Step, int]], total: int) -> None:
        """Steps, each with its size, are gathered first: no lock is held while readers work."""
        batch: list[Step] = []
        size, due, room = 0, 0.0, 0
        for done, (step, step_size) in enumerate(steps, 1):
            if not batch:
                size, due, room = 0, time.monotonic() + _BATCH_SECONDS, self._room()
            batch.append(step)
            size += step_size
            self._progress(stage, done, total)
            if done == total or len(batch) >= room or size > _BATCH_BYTES or time.monotonic() > due:
                self._count(write_each(self._store, batch))
                batch.clear()

    def _room(self) -> int:
        with self._store.read() as snapshot:
            return room_in_chunk(snapshot.id_limit)

    def _count(self, results: list[Result]) -> None:
        for outcome, entry in chain.from_iterable(results):
            self.tally.counts[outcome] += 1
            if outcome is Outcome.SKIPPED:
                self.tally.skipped.append(entry)
            elif outcome in (Outcome.ADDED, Outcome.UPDATED) and entry.document is not None:
                self.tally.arrived.append(entry.document)
