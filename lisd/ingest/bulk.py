"""Describing many new documents, while other processes find their deltas.

No lock is held meanwhile. The deltas are those of the store as it was, so they are dropped as
soon as anything else writes to it.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor

from pyroaring import BitMap

from lisd.fca.incremental.growth import Growth, grow
from lisd.fca.incremental.runs import pack_run
from lisd.ingest.describing.describe import Describer
from lisd.ingest.writer import Writer, write
from lisd.store.columns import PENDING, TAGGED
from lisd.store.key_phrases import NewPhrases
from lisd.store.key_terms import KeyTerms
from lisd.store.lattice_writer import USUAL_SIZE, most_concepts
from lisd.store.locks import writer_waits
from lisd.store.meta import KEY_TERMS
from lisd.store.snapshot import Version
from lisd.store.store import Store
from lisd.workers import Failure, run_each

RUN = 2000  # documents in a task, which must be worth sending all earlier descriptions
_RUN_WEIGHT = 1 << 20  # for `run_each`, in bytes of input

# A commit rewrites most of the lattice's pages, so it waits for a share as many new concepts.
_FEWEST_CONCEPTS = 100_000
_COMMIT_SHARE = 3


class BulkLoad:
    """Later deltas depend on each description, so none can be shortened to fit the lattice.

    It therefore leaves out long descriptions, and stops once the lattice would grow too large.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._runs: list[bytes] = []  # the described documents, and then one for each task
        self._unapplied: deque[tuple[BitMap, list[KeyTerms]]] = deque()
        self._gathered: list[Growth] = []
        self.got_somewhere = False
        with store.read() as snapshot:
            self._version = snapshot.version
            self._concepts = snapshot.lattice.stored_concepts()
            described, columns = snapshot.lattice.described(), snapshot.columns
            self._objects = len(described)
            self._phrases = NewPhrases(snapshot.key_terms.phrases.last)
            self._new = columns.get(PENDING) - described - columns.get(TAGGED)
            self.is_worthwhile: bool = (
                len(self._new) > 2 * RUN and snapshot.meta[KEY_TERMS] <= USUAL_SIZE
            )
            if self.is_worthwhile:
                self._runs.append(pack_run(row for _, row in snapshot.lattice.descriptions()))

    def run(self, executor: Executor, report: Callable[[int], None]) -> None:
        """Ends early if a task fails or another writer comes. The rest then stays in the queue."""
        done = 0
        for _, growth in run_each(executor, grow, self._tasks(), lambda task: _RUN_WEIGHT):
            if isinstance(growth, Failure):
                break
            size = len(self._unapplied[len(self._gathered)][0])
            gathered = growth.concepts + sum(each.concepts for each in self._gathered)
            if self._concepts + gathered > most_concepts(self._objects + done + size):
                break
            self._gathered.append(growth)
            done += size
            report(done)
            if gathered >= max(self._concepts // _COMMIT_SHARE, _FEWEST_CONCEPTS):
                self._concepts += gathered
                if not self._commit():
                    return
        self._commit()

    def _tasks(self) -> Iterator[list[bytes]]:
        while self._new:
            documents = self._new[:RUN]
            with self._store.read() as snapshot:
                if snapshot.version != self._version:
                    return
                self._phrases.forget_stored(snapshot.key_terms.phrases.last)
                chosen = list(map(Describer(snapshot, self._phrases).key_terms, documents))
            self._new -= documents
            self._unapplied.append((documents, chosen))
            self._runs.append(pack_run(terms.own() for terms in chosen))
            yield self._runs.copy()

    def _commit(self) -> bool:
        """Returns whether all that was gathered is in the store."""

        def work(writer: Writer) -> Version | None:
            transaction = writer.transaction
            if transaction.version != self._version or writer.has_caught_up:
                return None
            transaction.key_terms.new_phrases = self._phrases
            for growth, (documents, chosen) in zip(self._gathered, self._unapplied, strict=False):
                for document, terms in zip(documents, chosen, strict=True):
                    transaction.key_terms.put(document, terms)
                transaction.lattice_writer.extend(documents, [t.own() for t in chosen], growth)
                transaction.columns.edit(PENDING).difference_update(documents)
                self.got_somewhere = True
                if writer_waits(self._store.folder):
                    return None
            return transaction.next_version

        if self._gathered:
            self._version = write(self._store, work)
        while self._gathered:
            self._gathered.pop()
            self._unapplied.popleft()
        return self._version is not None
