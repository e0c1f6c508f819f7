"""The documents that a command which changes marks is aimed at."""

from collections.abc import Iterable

from pyroaring import BitMap

from lisd.ingest.reconcile import reconcile
from lisd.model.errors import UsageError
from lisd.operations.inspection import require_entry
from lisd.operations.purging import purge_if_urgent
from lisd.query.locate import AnyPath, documents_of, file_of
from lisd.query.search.evaluate import Evaluator
from lisd.store.documents import Document
from lisd.store.store import Store


def prepare(store: Store, files: Iterable[AnyPath] = ()) -> None:
    """Finish what an interrupted command has left, and read these files if they have changed."""
    reconcile(store, filter(None, map(file_of, files)))
    purge_if_urgent(store)


def require_query(query: str) -> str:
    if not query.strip():  # most likely a variable that was not set
        raise UsageError("the query is empty. To select every document, give `()`.")
    return query


def select(store: Store, files: Iterable[AnyPath], query: str | None) -> list[Document]:
    files = list(files)
    if not files and query is None:
        raise UsageError("name some files, or give a query")
    if query is not None:
        require_query(query)
    prepare(store, files)
    with store.read() as snapshot:
        evaluator = Evaluator(snapshot)
        selected = BitMap() if query is None else evaluator.documents(evaluator.parse(query)).copy()
        for file in files:
            selected.update(documents_of(snapshot.files, require_entry(store, snapshot, file)))
        return [snapshot.documents[document] for document in selected]
