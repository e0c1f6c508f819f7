"""What is on disk: the files that lisd should know of, with their stamps."""

import os
import stat
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from lisd.ingest.scanning.ignore import Ignore
from lisd.model.reasons import Cause, Reason
from lisd.model.settings import IGNORE_FILE, load_settings
from lisd.store.documents import Stamp, is_within
from lisd.store.meta import ROOTS
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store

Identity = tuple[int, int]
"""A folder's device and inode."""

Roots = dict[bytes, Identity | None]
"""The indexed folders, each with its identity when it was last seen, if ever."""

_SECOND = 10**9
_TICK = _SECOND // 100  # the kernel's file times may lag this much


@dataclass
class Scan:
    ignore: Ignore
    stamps: dict[bytes, Stamp] = field(default_factory=dict)
    reasons: dict[bytes, Reason] = field(default_factory=dict)  # for those that are no documents
    unavailable: dict[bytes, str] = field(default_factory=dict)  # folders whose index is kept
    identities: dict[bytes, Identity] = field(default_factory=dict)  # of the roots that are there


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def stamp_now(path: bytes) -> Stamp | None:
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return None


def outwait_clock(stamps: Iterable[Stamp]) -> None:
    """Return when no later write could leave these stamps as they are. FAT counts in 2 s."""
    now = time.time_ns()
    ends = (
        ctime + (_TICK if ctime % _SECOND else 2 * _SECOND) for *_, ctime in stamps if ctime <= now
    )
    time.sleep(max(max(ends, default=0) - now, 0) / _SECOND)


def root_of(path: bytes, roots: Iterable[bytes]) -> bytes | None:
    """The innermost indexed folder that holds a path."""
    return max((root for root in roots if is_within(path, root)), key=len, default=None)


def known_roots(snapshot: Snapshot) -> Roots:
    identities = dict(snapshot.meta[ROOTS])
    return {root: identities.get(root) for root in snapshot.facts.folders}


def look_at_root(root: bytes, known: Identity | None) -> Identity | str:
    """Its identity, or why it cannot be seen. A drive's mount point stays, but is empty."""
    try:
        status = os.stat(root)
        identity = status.st_dev, status.st_ino
        with os.scandir(root) as entries:
            if known in (None, identity) or any(entries):
                return identity
        return "empty, and not the folder that was indexed"
    except OSError as error:
        return _wording(error)


def absent_roots(roots: Roots) -> dict[bytes, str]:
    """The indexed folders that cannot be seen, with the reasons."""
    found = {root: look_at_root(root, identity) for root, identity in roots.items()}
    return {root: why for root, why in found.items() if isinstance(why, str)}


def scanner(store: Store, snapshot: Snapshot) -> "Scanner":
    patterns = load_settings(store.folder).ignore
    return Scanner(known_roots(snapshot), patterns, os.fsencode(store.folder))


class Scanner:
    def __init__(self, roots: Roots, patterns: Sequence[str], store: bytes) -> None:
        self._roots = roots
        self._store = store
        self._ignore = Ignore(roots, patterns)
        self._scan = Scan(self._ignore)

    def scan(self, scopes: Sequence[bytes]) -> Scan:
        """Everything at or below the given paths, none of which lies within another."""
        starts = {root for root in self._roots if any(is_within(root, scope) for scope in scopes)}
        for start in sorted(starts.union(scopes)):
            root = root_of(start, self._roots)
            if root is not None and self._is_available(root):
                self._enter(root, start)
        return self._scan

    def exclusion(self, path: bytes, is_dir: bool) -> str | None:
        """Why a scan does not come to a path, if it does not."""
        root = root_of(path, self._roots)
        if root is None:
            return "not in an indexed folder"
        if is_within(path, self._store) and is_within(self._store, root):
            return "part of lisd's own store"
        rule = self._ignore.rule_with_parents(path, is_dir, root)
        return rule and f"ignored by {rule}"

    def _is_available(self, root: bytes) -> bool:
        scan = self._scan
        if root not in scan.identities and root not in scan.unavailable:
            found = look_at_root(root, self._roots[root])
            if isinstance(found, str):
                scan.unavailable[root] = found
            else:
                scan.identities[root] = found
        return root in scan.identities

    def _enter(self, root: bytes, start: bytes) -> None:
        is_dir = start == root or (os.path.isdir(start) and not os.path.islink(start))
        parent = os.path.dirname(start)
        if start != root and parent != root and os.path.realpath(parent) != parent:
            return  # reached through a link, which a full scan would not follow
        if exclusion := self.exclusion(start, is_dir):
            if start == root:  # or the user would wonder why it stays empty
                self._leave_out(root, Cause.IGNORED, exclusion)
            return
        if not is_dir:
            self._add_file(start)
            return
        folders = [start]
        while folders:
            folders += self._list(folders.pop())

    def _list(self, folder: bytes) -> list[bytes]:
        """Adds a folder's files and returns its subfolders."""
        try:
            with os.scandir(folder) as entries:
                listed = [(entry.path, entry.is_dir(follow_symlinks=False)) for entry in entries]
            listed = [entry for entry in listed if not self._ignore.rule(*entry)]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except PermissionError as error:
            self._leave_out(folder, Cause.DENIED, f"cannot list this folder: {_wording(error)}")
            return []
        except OSError as error:
            self._scan.unavailable[folder] = _wording(error)
            return []
        if self._ignore.has_unreadable_rules(folder):
            reason = "it cannot be read, so its whole folder is left out"
            self._leave_out(os.path.join(folder, IGNORE_FILE), Cause.DENIED, reason)
        subfolders = []
        for path, is_dir in listed:
            if not is_dir:
                self._add_file(path)
            elif path != self._store and path not in self._roots:
                subfolders.append(path)
        return subfolders

    def _add_file(self, path: bytes) -> None:
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                self._add_link(path)
            else:
                self._add(path, status)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            cause = Cause.DENIED if isinstance(error, PermissionError) else Cause.IO
            self._leave_out(path, cause, _wording(error))

    def _add_link(self, path: bytes) -> None:
        """A link to a file is a document, unless that would index the file twice."""
        target = os.path.realpath(path)
        is_dir = os.path.isdir(target)
        if not os.path.exists(target):
            self._leave_out(path, Cause.DAMAGED, "a broken link")
        elif not self.exclusion(target, is_dir):
            self._leave_out(
                path, Cause.LINK, f"a link to {os.fsdecode(target)}, which is read there"
            )
        elif is_dir:
            reason = "a link to a folder; to include it, run `lisd index` on it"
            self._leave_out(path, Cause.LINK, reason)
        else:
            self._add(path, os.stat(target))

    def _add(self, path: bytes, status: os.stat_result) -> None:
        if stat.S_ISREG(status.st_mode):
            self._scan.stamps[path] = stamp_of(status)
        else:
            self._leave_out(path, Cause.NOT_A_DOCUMENT, "not a regular file")

    def _leave_out(self, path: bytes, cause: Cause, text: str) -> None:
        self._scan.stamps[path] = (0, 0, 0, 0)
        self._scan.reasons[path] = Reason(cause, text)


def _wording(error: OSError) -> str:
    return (error.strerror or "").lower()
