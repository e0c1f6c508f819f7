"""The slow queue behind everything else: pages and pictures that only OCR can read.

Each result is kept at once. A document with new results is then read again in the usual way, which
puts them in their places.
"""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import lru_cache, partial
from typing import NamedTuple

from lisd.ingest.batches import Totals
from lisd.ingest.commit import note_removal
from lisd.ingest.progress import Progress
from lisd.ingest.reconcile import executor_or_local, reconcile
from lisd.ingest.scanning.plan import is_time_for, next_retry
from lisd.ingest.scanning.scan import stamp_now
from lisd.ingest.writer import Writer, write
from lisd.model.errors import SettingsError
from lisd.model.reasons import Cause, UnreadableError
from lisd.model.recognition import Recognition
from lisd.model.settings import load_settings
from lisd.readers.content import Part
from lisd.readers.files import parts_by_name
from lisd.readers.ocr import is_installed, recognition_of
from lisd.store.documents import Entry, Retry, Stamp
from lisd.store.meta import MUST_PURGE
from lisd.store.recognitions import Recognitions
from lisd.store.store import Store
from lisd.workers import Failure, run_each

_MOST_WORKERS = 4  # each may take a gigabyte
_PICTURE_SIZE = 4 << 20  # stands for its cost, so that a task is one picture and few run ahead
_SHOW_SECONDS = 3.0  # how long finished documents gather before they are made searchable


class _Picture(NamedTuple):
    path: bytes
    stamp: Stamp
    part: str
    key: str


def is_ocr_on(store: Store) -> bool:
    return load_settings(store.folder).ocr and is_installed()


def has_pictures_to_read(store: Store) -> bool:
    return bool(_waiting(store))


def read_pictures(
    store: Store,
    totals: Totals,
    progress: Progress,
    executor: Executor | None = None,
    interrupted: Callable[[], bool] = lambda: False,
) -> None:
    """What it reads is added to the totals."""
    if not (waiting := _waiting(store)):
        return
    kept, models = Recognitions(store.folder), load_settings(store.folder).ocr_models
    wanted = {picture.key: picture for _, pictures in waiting for picture in pictures}
    finished: list[Entry] = []
    done, total, due = 0, len(wanted), time.monotonic() + _SHOW_SECONDS
    with executor_or_local(store, executor, _MOST_WORKERS) as workers:
        work = partial(_recognise, os.path.expanduser(models) or None)
        results: Iterator[tuple[_Picture, Recognition | SettingsError | Failure]]
        results = run_each(workers, work, list(wanted.values()), lambda _: _PICTURE_SIZE)
        for entry, pictures in waiting:
            # The results come in order, and copies of a picture were asked for only once.
            while any(picture.key in wanted for picture in pictures) and not interrupted():
                progress("Reading scans", done, total)
                picture, found = next(results)
                _keep(kept, picture.key, found)
                del wanted[picture.key]
                done += 1
            finished.append(entry)
            if interrupted():
                break
            if (start := time.monotonic()) > due:
                _show(store, finished, totals)
                due = time.monotonic() + max(_SHOW_SECONDS, 10 * (time.monotonic() - start))
    _show(store, finished, totals)


def _waiting(store: Store) -> list[tuple[Entry, list[_Picture]]]:
    """The documents that can get further now, each with the pictures that are yet to be read."""
    with store.read() as snapshot:
        entries = [entry for entry in snapshot.files.incomplete() if entry.unread]
        files = {entry.path: snapshot.files.get(entry.path) for entry in entries}
    if not (entries and is_ocr_on(store)):
        return []
    kept, waiting = Recognitions(store.folder), []
    for entry in entries:
        if (file := files[entry.path]) and file.stamp == stamp_now(entry.path):
            found = {key: kept.get(key) for key in entry.unread}
            keys = [key for key, known in found.items() if _is_wanted(known)]
            if keys or any(isinstance(known, Recognition) for known in found.values()):
                waiting.append(
                    (entry, [_Picture(file.path, file.stamp, entry.part, k) for k in keys])
                )
    return sorted(waiting, key=lambda item: len(item[1]))  # a book comes after the receipts


def _is_wanted(known: Recognition | Retry | None) -> bool:
    return known is None or (isinstance(known, Retry) and is_time_for(known))


def _recognise(models: str | None, picture: _Picture) -> Recognition | SettingsError:
    part = _parts(picture.path, picture.stamp).get(picture.part) if picture.part else None
    if picture.part and part is None:
        raise UnreadableError("no longer in its container", Cause.CHANGED)
    try:
        return recognition_of(picture.path, part, picture.key, models)
    except SettingsError as error:  # no fault of the picture's
        return error


@lru_cache(maxsize=8)
def _parts(path: bytes, stamp: Stamp) -> dict[str, Part]:
    return parts_by_name(path)


def _keep(kept: Recognitions, key: str, found: Recognition | SettingsError | Failure) -> None:
    if isinstance(found, SettingsError):
        raise found
    if isinstance(found, Recognition):
        kept.put(key, found)
    elif found.reason.cause.may_pass or found.reason.cause is Cause.DENIED:
        before = kept.get(key)
        kept.put(key, next_retry(before if isinstance(before, Retry) else None))
    else:
        kept.put(key, Recognition())


def _show(store: Store, finished: list[Entry], totals: Totals) -> None:
    """Have these documents read again, as if by a newer reader. Empties the list."""

    def outdate(writer: Writer) -> None:
        files = writer.transaction.files
        for entry in finished:
            if (current := files.get(entry.path, entry.part)) is None:  # forgotten meanwhile?
                note_removal(writer)
                writer.transaction.meta[MUST_PURGE] = True
            for each in filter(None, (current, files.get(entry.path))):
                files.put(each._replace(reader=0, retry=None))

    if finished:
        write(store, outdate)
        totals.add_later(reconcile(store, {entry.path for entry in finished}))
        finished.clear()
