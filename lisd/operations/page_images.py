"""`Library.page_images`: pages of PDFs and scans, drawn in the isolated workers."""

import os
from typing import NamedTuple

from lisd.model.errors import LisdError
from lisd.model.recognition import Recognition
from lisd.operations.inspection import require_document
from lisd.operations.originals import find_part, refuse_link
from lisd.query.locate import AnyPath, locate
from lisd.query.paging import PICTURED, marked_phrases, page_of
from lisd.query.search.evaluate import Evaluator
from lisd.store.recognitions import Recognitions
from lisd.store.store import Store
from lisd.workers import Failure, LocalWorkers, run_each

_MOST_WORKERS = 4
_IDLE_SECONDS = 300.0  # starting a worker takes longer than a page, and people read for minutes
_PATIENCE = 20.0  # seconds for one page


class _Order(NamedTuple):
    path: bytes
    part: str
    number: int
    width: int
    phrases: list[str]
    recognised: dict[str, Recognition]


class PageImages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._workers = LocalWorkers(most=_MOST_WORKERS, idle_seconds=_IDLE_SECONDS)

    def close(self) -> None:
        self._workers.shutdown()

    def exist_for(self, file: AnyPath) -> bool:
        with self._store.read() as snapshot:
            entry = locate(snapshot.files, file)
            return entry is not None and entry.type in PICTURED

    def draw(self, file: AnyPath, number: int = 1, *, width: int = 1000, query: str = "") -> bytes:
        """A JPEG of the page as it is on the disk now, with the query's matches marked."""
        with self._store.read() as snapshot:
            evaluator = Evaluator(snapshot)
            document = require_document(self._store, snapshot, file)
            record = snapshot.documents[document]
            entry = snapshot.files.get(record.path, record.part)
            refuse_link(snapshot, record.path)
            page = page_of(evaluator, evaluator.parse(query), document, number)
        if not page.has_image or page.number != number:
            raise LisdError(f"{os.fspath(file)} has no page {number} that can be drawn")
        keys = [key for key in (entry.pictures if entry else ()) if key.endswith(f":{number}")]
        recognised = Recognitions(self._store.folder).of(keys)
        order = _Order(record.path, record.part, number, width, marked_phrases(page), recognised)
        ((_, image),) = run_each(self._workers, _draw, [order], seconds=_PATIENCE)
        if isinstance(image, Failure):
            raise LisdError(f"cannot draw {os.fspath(file)}: {image.reason.text}")
        return image


def _draw(order: _Order) -> bytes:
    from lisd.readers.page_image import page_image

    part = find_part(order.path, order.part) if order.part else None
    return page_image(order.path, part, order.number, order.width, order.phrases, order.recognised)
