"""What is on disk: the files that lisd should know of, with their stamps."""

import os
import stat
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from lisd.ingest.ignore import IGNORE_FILE, Ignore
from lisd.model.settings import load_settings
from lisd.store.documents import Stamp, is_within
from lisd.store.meta import ROOTS
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store

Identity = tuple[int, int]
"""A folder's device and inode."""

_SECOND = 10**9
_TICK = _SECOND // 100  # the kernel's file times may lag this much


@dataclass
class Scan:
    stamps: dict[bytes, Stamp] = field(default_factory=dict)
    reasons: dict[bytes, str] = field(default_factory=dict)  # for those that cannot be read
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


def scanner(store: Store, snapshot: Snapshot) -> "Scanner":
    identities = dict(snapshot.meta[ROOTS])
    roots = {root: identities.get(root) for root in snapshot.facts.folders}
    return Scanner(roots, load_settings(store.folder).ignore, os.fsencode(store.folder))


class Scanner:
    """`roots` maps each indexed folder to its identity when it was last seen, if ever."""

    def __init__(
        self, roots: dict[bytes, Identity | None], patterns: Sequence[str], store: bytes
    ) -> None:
        self._roots = roots
        self._patterns = patterns
        self._store = store
        self._ignores: dict[bytes, Ignore] = {}
        self._scan = Scan()

    def scan(self, scopes: Sequence[bytes]) -> Scan:
        """Everything at or below the given paths, none of which lies within another."""
        starts = {root for root in self._roots if any(is_within(root, scope) for scope in scopes)}
        for start in sorted(starts.union(scopes)):
            root = root_of(start, self._roots)
            if root is not None and self._is_available(root):
                self._enter(root, start)
        return self._scan

    def absent(self) -> dict[bytes, str]:
        """The indexed folders that cannot be seen, with the reasons."""
        return {r: self._scan.unavailable[r] for r in self._roots if not self._is_available(r)}

    def exclusion(self, path: bytes, is_dir: bool) -> str | None:
        """Why a scan does not come to a path, if it does not."""
        root = root_of(path, self._roots)
        if root is None:
            return "not in an indexed folder"
        if is_within(path, self._store) and is_within(self._store, root):
            return "part of lisd's own store"
        rule = self._ignore(root).rule_with_parents(path, is_dir)
        return rule and f"ignored by {rule}"

    def _ignore(self, root: bytes) -> Ignore:
        if root not in self._ignores:
            self._ignores[root] = Ignore(root, self._patterns)
        return self._ignores[root]

    def _is_available(self, root: bytes) -> bool:
        scan = self._scan
        if root not in scan.identities and root not in scan.unavailable:
            try:
                status = os.stat(root)
                identity = status.st_dev, status.st_ino
                with os.scandir(root) as entries:
                    if self._roots[root] in (None, identity) or any(entries):
                        scan.identities[root] = identity
                    else:
                        scan.unavailable[root] = "empty, and not the folder that was indexed"
            except OSError as error:
                scan.unavailable[root] = _cause(error)
        return root in scan.identities

    def _enter(self, root: bytes, start: bytes) -> None:
        is_dir = start == root or (os.path.isdir(start) and not os.path.islink(start))
        parent = os.path.dirname(start)
        if start != root and parent != root and os.path.realpath(parent) != parent:
            return  # reached through a link, which a full scan would not follow
        if self.exclusion(start, is_dir):
            return
        if not is_dir:
            self._add_file(start)
            return
        folders = [start]
        while folders:
            folders += self._list(folders.pop(), self._ignore(root))

    def _list(self, folder: bytes, ignore: Ignore) -> list[bytes]:
        """Adds a folder's files and returns its subfolders."""
        try:
            with os.scandir(folder) as entries:
                listed = [(entry.path, entry.is_dir(follow_symlinks=False)) for entry in entries]
            listed = [entry for entry in listed if not ignore.rule(*entry)]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except PermissionError as error:
            self._leave_out(folder, f"cannot list this folder: {_cause(error)}")
            return []
        except OSError as error:
            self._scan.unavailable[folder] = _cause(error)
            return []
        if ignore.has_unreadable_rules(folder):
            reason = "it cannot be read, so its whole folder is left out"
            self._leave_out(os.path.join(folder, IGNORE_FILE), reason)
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
                self._scan.stamps[path] = stamp_of(status)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._leave_out(path, _cause(error))

    def _add_link(self, path: bytes) -> None:
        """A link to a file is a document, unless that would index the file twice."""
        target = os.path.realpath(path)
        is_dir = os.path.isdir(target)
        if not os.path.exists(target):
            self._leave_out(path, "a broken link")
        elif not self.exclusion(target, is_dir):
            self._leave_out(path, f"a link to {os.fsdecode(target)}, which is read there")
        elif is_dir:
            self._leave_out(path, "a link to a folder; to include it, run `lisd index` on it")
        else:
            self._scan.stamps[path] = stamp_of(os.stat(target))

    def _leave_out(self, path: bytes, reason: str) -> None:
        self._scan.stamps[path] = (0, 0, 0, 0)
        self._scan.reasons[path] = reason


def _cause(error: OSError) -> str:
    return (error.strerror or "").lower()
