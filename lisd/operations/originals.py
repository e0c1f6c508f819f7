"""A document's own bytes, such as one message of a mailbox."""

import os
from contextlib import suppress

from lisd.model.errors import LisdError
from lisd.model.reasons import Cause, UnreadableError
from lisd.operations.inspection import require_document
from lisd.query.locate import AnyPath, locate
from lisd.readers.content import Part
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store
from lisd.workers import Failure, LocalWorkers, run_each


def raw(store: Store, file: AnyPath) -> bytes:
    """As it is on the disk now. One that lisd cannot read is given too."""
    with store.read() as snapshot:
        entry = locate(snapshot.files, file)
        if entry is None or not entry.part:
            place = snapshot.documents[require_document(store, snapshot, file)].place
        else:
            place = entry.place
        refuse_link(snapshot, place.path)
    with LocalWorkers(1) as workers:
        ((_, data),) = run_each(workers, _load, [(place.path, place.part)], _size)
    if isinstance(data, Failure):
        raise LisdError(f"cannot read {os.fspath(file)}: {data.reason.text}")
    return data


def refuse_link(snapshot: Snapshot, path: bytes) -> None:
    """A link that has taken a document's place could lead to a file that was never indexed."""
    entry = snapshot.files.get(path)
    with suppress(OSError):  # the reader names the cause
        if entry and os.path.realpath(path) != path and os.stat(path).st_ino != entry.stamp[0]:
            raise LisdError(
                f"{os.fsdecode(path)} now links to another file. Run `lisd index` to catch up."
            )


def _size(place: tuple[bytes, str]) -> int:
    with suppress(OSError):  # the reader names the cause
        return os.path.getsize(place[0])
    return 0


def _load(place: tuple[bytes, str]) -> bytes:
    """Runs in a worker, since a container may be damaged or unpack without end."""
    from lisd.readers.disk import opened
    from lisd.readers.files import raw_part
    from lisd.readers.limits import MAX_FILE, check_size

    path, name = place
    if not name:
        with opened(path) as file:
            check_size(file.size, MAX_FILE)
            return file.read()
    return raw_part(path, find_part(path, name))


def find_part(path: bytes, name: str) -> Part:
    """To be called in a worker."""
    from lisd.readers.files import parts_by_name

    if part := parts_by_name(path).get(name):
        return part
    raise UnreadableError("it is no longer there. Run `lisd index` to catch up.", Cause.CHANGED)
