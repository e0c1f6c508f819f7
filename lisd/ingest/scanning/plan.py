"""How the disk differs from the store."""

import os
import resource
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lisd.ingest.extracting.naming import is_read_alike
from lisd.ingest.scanning.ignore import Ignore
from lisd.ingest.scanning.scan import Scan
from lisd.model.reasons import Cause, Reason
from lisd.readers.versions import reader_version
from lisd.store.documents import Entry, Files, Retry, Stamp, is_within

_LONGEST_PAUSE = 24 * 3600  # seconds


@dataclass(slots=True)
class Change:
    """A file that is new, has another stamp, or is worth another reading."""

    path: bytes
    stamp: Stamp
    before: Entry | None  # the store's entry for this path
    reason: Reason | None = None  # set if the scan already knows that it is no document
    origin: Entry | None = None  # a missing file that had its inode
    has_new_rules: bool = False  # it is an archive, of which other members may now be ignored

    @property
    def size(self) -> int:
        return self.stamp[1]

    def known(self) -> Entry | None:
        """The entry whose content this probably still is, in which case it needs no reading."""
        entry = self.origin or self.before
        if entry is None or entry.is_left_out or entry.stamp[1] != self.size or is_due(entry):
            return None
        return entry if is_read_alike(entry.path, self.path) and not self.has_new_rules else None


@dataclass(frozen=True, slots=True)
class Plan:
    changes: list[Change]
    gone: list[Entry]
    ignore: Ignore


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
            elif _differs(entry, stamp, scan):
                changes.append(Change(entry.path, stamp, entry))
    changes += [Change(path, stamp, None) for path, stamp in scan.stamps.items()]
    by_inode = {entry.stamp[0]: entry for entry in gone if not entry.is_left_out}
    for change in changes:
        change.reason = scan.reasons.get(change.path)
        change.origin = by_inode.pop(change.stamp[0], None)
        if known := change.origin or change.before:
            change.has_new_rules = _has_new_rules(known, change.path, scan)
    changes.sort(key=lambda change: change.path)
    return Plan(changes, gone, scan.ignore)


def is_due(entry: Entry) -> bool:
    """Whether another reading might go better, though the file is the same."""
    if entry.retry:
        return is_time_for(entry.retry)
    if entry.reason and entry.reason.cause is Cause.DENIED and not entry.part:
        return os.access(entry.path, os.R_OK)  # joining a group changes no stamp
    return entry.reader != reader_version(entry.type)


def next_retry(before: Retry | None) -> Retry:
    """At the next scan, then after a minute, and then four times as late each time."""
    failures = before.failures + 1 if before else 1
    pause = 0 if failures == 1 else min(60 * 4 ** min(failures - 2, 10), _LONGEST_PAUSE)
    return Retry(failures, time.time() + pause, _memory_limits())


def is_time_for(retry: Retry) -> bool:
    """At once, if the user has changed a limit on memory since."""
    return retry.due <= time.time() or retry.limits != _memory_limits()


def _memory_limits() -> int:
    kinds = resource.RLIMIT_AS, resource.RLIMIT_DATA
    return sum(resource.getrlimit(kind)[0] >> 20 for kind in kinds)


def _differs(entry: Entry, stamp: Stamp, scan: Scan) -> bool:
    if entry.path in scan.reasons:
        return scan.reasons[entry.path] != entry.reason
    return stamp != entry.stamp or is_due(entry) or _has_new_rules(entry, entry.path, scan)


def _has_new_rules(entry: Entry, path: bytes, scan: Scan) -> bool:
    return entry.rules != 0 and entry.rules != scan.ignore.fingerprint(path)
