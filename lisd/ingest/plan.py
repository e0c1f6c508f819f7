"""How the disk differs from the store."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lisd.ingest.scan import Scan
from lisd.store.documents import Entry, Files, Stamp, is_within


@dataclass(slots=True)
class Change:
    """A file that is new or has another stamp."""

    path: bytes
    stamp: Stamp
    before: Entry | None  # the store's entry for this path
    reason: str = ""  # set if the scan already knows that it cannot be read
    origin: Entry | None = None  # a file that this may be, moved; its content will tell
    origin_is_gone: bool = False  # nothing has taken the origin's place
    displaced: bool = False  # the file that was here has moved on, so this is no edit of it

    def known(self) -> Entry | None:
        """The entry whose content this probably still is, in which case it needs no reading."""
        entry = self.origin if self.origin_is_gone else self.before
        if entry is None or entry.reason or entry.stamp[1] != self.stamp[1]:
            return None
        return entry if _extension(entry.path) == _extension(self.path) else None


@dataclass(frozen=True, slots=True)
class Plan:
    changes: list[Change]  # moves first, so that tags leave a path before its new file claims them
    gone: list[Entry]


def outermost(paths: Iterable[bytes]) -> list[bytes]:
    """The paths that lie within no other."""
    kept: list[bytes] = []
    for path in sorted(set(paths), key=lambda path: path.split(b"/")):
        if not (kept and is_within(path, kept[-1])):
            kept.append(path)
    return kept


def compare(scan: Scan, files: Files, scopes: Sequence[bytes]) -> Plan:
    """Uses up `scan.stamps`."""
    changes, gone = [], []
    for scope in scopes:
        for entry in files.within(scope):
            stamp = scan.stamps.pop(entry.path, None)
            if stamp is None:
                if not any(is_within(entry.path, folder) for folder in scan.unavailable):
                    gone.append(entry)
            elif stamp != entry.stamp or _has_another_reason(entry, scan):
                changes.append(Change(entry.path, stamp, entry))
    changes += [Change(path, stamp, None) for path, stamp in scan.stamps.items()]
    for change in changes:
        change.reason = scan.reasons.get(change.path, "")
    _find_origins(changes, gone)
    changes.sort(key=lambda change: (change.origin is None, change.path))
    return Plan(changes, gone)


def _has_another_reason(entry: Entry, scan: Scan) -> bool:
    if entry.path in scan.reasons:
        return scan.reasons[entry.path] != entry.reason
    # Joining a group makes a file readable without changing its stamp.
    return entry.reason == "permission denied" and os.access(entry.path, os.R_OK)


def _find_origins(changes: list[Change], gone: list[Entry]) -> None:
    """A renamed file keeps its inode."""
    replaced = {
        c.before.stamp[:3]: c for c in changes if c.before and c.before.stamp[0] != c.stamp[0]
    }
    by_inode = {entry.stamp[0]: entry for entry in gone if not entry.reason}
    for change in changes:
        inode = change.stamp[0]
        if inode in by_inode:
            change.origin, change.origin_is_gone = by_inode.pop(inode), True
        elif other := replaced.get(change.stamp[:3]):
            change.origin, other.displaced = other.before, True


def _extension(path: bytes) -> bytes:
    """Maildir keeps flags after a colon, and they say nothing of the format."""
    return os.path.splitext(path.partition(b":2,")[0])[1].lower()
