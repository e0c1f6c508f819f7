"""Proof that a store is sound: everything derived is computed again and compared."""

from collections.abc import Iterator
from itertools import islice

from lisd.ingest.progress import Progress, quiet
from lisd.model.errors import StoreError
from lisd.model.marks import Marks, Place
from lisd.operations.check.index import check_documents, check_terms, check_words
from lisd.operations.check.lattice import check_concepts, check_descriptions
from lisd.operations.check.subjects import check_subjects
from lisd.operations.check.values import check_values
from lisd.store.events import Fact
from lisd.store.locks import writer_lock
from lisd.store.meta import JOURNAL
from lisd.store.seal import verify_pages
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store

_MOST_OF_A_KIND = 10


def check(store: Store, progress: Progress | None) -> list[str]:
    progress = progress or quiet
    checks = (
        check_documents,
        check_values,
        check_words,
        check_terms,
        check_descriptions,
        check_concepts,
        check_subjects,
    )
    problems: list[str] = []
    try:
        progress("Checking", 0, len(checks) + 1)
        if problems := _check_pages(store):
            return [f"pages: {problem}" for problem in problems[:_MOST_OF_A_KIND]]
        with writer_lock(store.folder), store.read() as snapshot:
            problems += islice(_check_journal(store, snapshot), _MOST_OF_A_KIND)
        with store.read() as snapshot:
            for done, one_check in enumerate(checks, 1):
                progress("Checking", done, len(checks) + 1)
                problems += islice(one_check(snapshot), _MOST_OF_A_KIND)
    except StoreError as error:
        problems.append(str(error))
    except (ValueError, LookupError, TypeError) as error:  # sound pages can hold nonsense
        problems.append(f"a record makes no sense: {error!r}")
    return problems


def _check_pages(store: Store) -> list[str]:
    """Writers are only held up to make sure of a problem."""
    if not verify_pages(store.database().file):
        return []
    with writer_lock(store.folder):
        return verify_pages(store.database().file)


def _check_journal(store: Store, snapshot: Snapshot) -> Iterator[str]:
    """The database, with the tail that it has yet to apply, says what the whole journal says."""
    tail, _ = store.journal.read(snapshot.meta[JOURNAL])
    stored, journalled = _outcome(snapshot.user_data() + tail), _outcome(store.journal.read()[0])
    for key in stored.keys() | journalled.keys():
        if stored.get(key) != journalled.get(key):
            yield f"journal: the database disagrees with it about {key}"


def _outcome(events: list[Fact | Marks]) -> dict[Place | tuple[str, ...], object]:
    state: dict[Place | tuple[str, ...], object] = {}
    for event in events:
        if isinstance(event, Fact):
            state[event.statement] = event.holds
        else:
            state |= dict.fromkeys(event.was)
            state[event.place] = None if event.is_deletion() else (event.said, event.trail)
    return {key: value for key, value in state.items() if value}
