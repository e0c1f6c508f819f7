"""Choosing the folders to index, and reporting on an update."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass

from lisd.ingest.batches import Totals
from lisd.ingest.commit import Outcome
from lisd.ingest.ocr_queue import read_pictures
from lisd.ingest.progress import Progress, quiet
from lisd.ingest.queue import drain
from lisd.ingest.reconcile import reconcile
from lisd.ingest.roots import follow_links, unwanted_roots
from lisd.ingest.scanning.scan import root_of
from lisd.ingest.writer import record_all
from lisd.model.errors import LisdError, UsageError
from lisd.operations.inspection import Problem, problem, unavailable
from lisd.operations.purging import is_purge_due, purge_if_due, purge_if_urgent
from lisd.query.locate import canonical
from lisd.store.events import FOLDER, Fact
from lisd.store.maintenance import compact
from lisd.store.store import Store

_BULK = 1000  # documents


@dataclass(frozen=True, slots=True)
class IndexReport:
    """Counts of documents, and what went wrong in this update."""

    added: int
    updated: int
    moved: int
    removed: int
    skipped: tuple[Problem, ...]
    unavailable: tuple[Problem, ...]  # folders that could not be seen, whose index is kept
    abridged: tuple[Problem, ...]  # documents of which only a part could be indexed

    def counts(self) -> dict[str, int]:
        return {kind: getattr(self, kind) for kind in ("added", "updated", "moved", "removed")}


def report(totals: Totals) -> IndexReport:
    return IndexReport(
        totals.counts[Outcome.ADDED],
        totals.counts[Outcome.UPDATED],
        totals.counts[Outcome.MOVED],
        totals.counts[Outcome.REMOVED],
        tuple(problem(entry) for entry in totals.skipped if entry.is_left_out),
        unavailable(totals.unavailable),
        tuple(problem(entry) for entry in totals.skipped if not entry.is_left_out),
    )


def _real_path(folder: str | os.PathLike[str]) -> str:
    if folder == "":  # as from a script's unset variable
        raise UsageError("the folder's name is empty. The current folder is `.`")
    return os.path.realpath(folder)


def remember(store: Store, folders: Iterable[str | os.PathLike[str]]) -> None:
    follow_links(store)
    with store.read() as snapshot:
        known = set(snapshot.facts.folder_names())
    new = [path for path in dict.fromkeys(map(_real_path, folders)) if path not in known]
    for path in new:
        if not os.path.isdir(path):
            cause = "is not a folder" if os.path.exists(path) else "does not exist"
            raise LisdError(f"{path} {cause}. Give the folder that holds your documents.")
        if path == os.fspath(store.folder):
            raise LisdError(f"{path} is the store itself. Give the store a folder of its own.")
    if new:
        record_all(store, [Fact((FOLDER, path)) for path in new])


def update(
    store: Store,
    paths: Iterable[str | os.PathLike[str]],
    progress: Progress | None = None,
    executor: Executor | None = None,
    *,
    with_ocr: bool = True,
) -> IndexReport:
    totals = reconcile(store, map(canonical, paths), progress or quiet, executor)
    purge_if_urgent(store)
    drain(store, progress or quiet, executor)
    if with_ocr:
        read_pictures(store, totals, progress or quiet, executor)
        drain(store, progress or quiet, executor)
    purge_if_due(store)
    if totals.counts.total() >= _BULK:
        compact(store)
    return report(totals)


def forget(store: Store, folder: str | os.PathLike[str]) -> IndexReport:
    path = _real_path(folder)
    follow_links(store)
    with store.read() as snapshot:
        roots = snapshot.facts.folders
    if os.fsencode(given := os.path.abspath(folder)) in roots:  # it is now a link to nowhere
        path = given
    if os.fsencode(path) not in roots:
        outer = root_of(os.fsencode(path), roots)
        if os.fsencode(path) in unwanted_roots(store) or is_purge_due(store):
            finished = update(store, [], with_ocr=False)  # what an interrupted run has left
            if not outer:
                return finished
        if outer:
            hint = (
                f"It lies in {os.fsdecode(outer)}; to leave it out, name it in a .lisdignore file."
            )
        else:
            hint = "`lisd status` lists the folders."
        raise LisdError(f"{path} is not an indexed folder. {hint}")
    record_all(store, [Fact((FOLDER, path), holds=False)])
    return update(store, [], with_ocr=False)
