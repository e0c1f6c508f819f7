"""Choosing the folders to index, and reporting on an update."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass

from lisd.ingest.batches import Tally
from lisd.ingest.commit import Outcome
from lisd.ingest.progress import Progress, quiet
from lisd.ingest.queue import drain
from lisd.ingest.reconcile import reconcile
from lisd.ingest.scan import root_of
from lisd.ingest.writer import record_all
from lisd.model.errors import LisdError, UsageError
from lisd.operations.inspection import Problem, problem
from lisd.query.locate import canonical
from lisd.store.journal import Fact
from lisd.store.maintenance import compact
from lisd.store.store import Store
from lisd.store.userdata import FOLDER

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


def report(tally: Tally) -> IndexReport:
    return IndexReport(
        tally.counts[Outcome.ADDED],
        tally.counts[Outcome.UPDATED],
        tally.counts[Outcome.MOVED],
        tally.counts[Outcome.REMOVED],
        tuple(map(problem, tally.skipped)),
        tuple(Problem(os.fsdecode(path), "", why) for path, why in tally.unavailable.items()),
    )


def _real_path(folder: str | os.PathLike[str]) -> str:
    if folder == "":  # as from a script's unset variable
        raise UsageError("the folder's name is empty. The current folder is `.`")
    return os.path.realpath(folder)


def remember(store: Store, folders: Iterable[str | os.PathLike[str]]) -> None:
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
) -> IndexReport:
    tally = reconcile(store, map(canonical, paths), progress or quiet, executor)
    drain(store, progress or quiet, executor)
    if tally.counts.total() >= _BULK:
        compact(store)
    return report(tally)


def forget(store: Store, folder: str | os.PathLike[str]) -> IndexReport:
    path = _real_path(folder)
    with store.read() as snapshot:
        roots = snapshot.facts.folders
    if os.fsencode(path) not in roots:
        if outer := root_of(os.fsencode(path), roots):
            hint = (
                f"It lies in {os.fsdecode(outer)}; to leave it out, name it in a .lisdignore file."
            )
        else:
            hint = "`lisd status` lists the folders."
        raise LisdError(f"{path} is not an indexed folder. {hint}")
    record_all(store, [Fact((FOLDER, path), holds=False)])
    return update(store, [path])
