"""From files and folders, in the store or anywhere else, to the newcomers in them."""

import os
from dataclasses import replace

from lisd.query.locate import AnyPath, canonical, documents_of, locate
from lisd.store.documents import Entry
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store
from lisd.suggest.newcomer import Newcomer


def files_below(store: Store, folder: AnyPath) -> list[str]:
    """Those that indexing the folder would look at, sorted."""
    from lisd.ingest.scanning.scan import Scanner, root_of, scanner
    from lisd.model.settings import load_settings

    top = os.path.realpath(os.fsencode(folder))
    with store.read() as snapshot:
        if root_of(top, snapshot.facts.folders):
            looker = scanner(store, snapshot)
        else:
            patterns = load_settings(store.folder).ignore
            looker = Scanner({top: None}, patterns, os.fsencode(store.folder))
    scan = looker.scan([top])
    return sorted(os.fsdecode(path) for path in scan.stamps if path not in scan.reasons)


def stored_or_path(snapshot: Snapshot, file: AnyPath) -> list[int] | bytes:
    """The file's documents if the store has them as they are now, else the path to read."""
    entry = locate(snapshot.files, file)
    if entry and not entry.is_left_out and (entry.part or _is_current(entry)):
        return documents_of(snapshot.files, entry)
    return entry.path if entry else canonical(file)


def _is_current(entry: Entry) -> bool:
    """Of a file that cannot be seen, the store has the latest that is known."""
    try:
        status = os.stat(entry.path)
    except OSError:
        return True
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) == entry.stamp[1:]


def succeeding(snapshot: Snapshot, path: bytes, part: str, newcomer: Newcomer) -> Newcomer:
    """An edited file keeps its marks, and its earlier text is no evidence."""
    entry = snapshot.files.get(path, part)
    if entry is None or entry.document is None:
        return newcomer
    record = snapshot.documents[entry.document]
    marks = snapshot.marks.get(record.place)
    return replace(
        newcomer,
        document=entry.document,
        tags=newcomer.tags + marks.tags,
        automatic=marks.automatic,
        rejected=marks.rejected,
        values=record._replace(fields=newcomer.values).values,
    )
