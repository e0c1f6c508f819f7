"""Which files and folders are left out: built-in rules, the settings, and .lisdignore files."""

import fnmatch
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

IGNORE_FILE = b".lisdignore"
_EVERYTHING = re.compile("")

# Each built-in pattern is a whole name, `prefix*`, `*suffix` or, with a final slash, a folder's
# name, in any letter case.
DEFAULTS = {
    "hidden": ".*",
    "an editor's backup or lock": "~$* *~ #*# *.swp *.swo *.kate-swp",
    "temporary or still downloading": (
        "*.tmp *.part *.partial *.crdownload *.download *.opdownload *.filepart *.!sync *.!qb"
    ),
    "a mail client's index": "*.msf dovecot-uid* dovecot-keywords dovecot.index* maildirfolder",
    "kept by the system": (
        "thumbs.db ehthumbs.db desktop.ini *:zone.identifier $recycle.bin/ lost+found/"
        " __macosx/ @eadir/ #recycle/ #snapshot/"
    ),
    "installed or generated code": "node_modules/ __pycache__/ site-packages/",
}
_DEFAULTS = [
    (pattern.encode(), f"built-in rule {pattern} ({why})")
    for why, patterns in DEFAULTS.items()
    for pattern in patterns.split()
]
# Nearly every name is cleared by these three alone.
_PREFIXES = tuple(p.partition(b"*")[0] for p, _ in _DEFAULTS if b"*" in p[1:])
_SUFFIXES = tuple(p[1:] for p, _ in _DEFAULTS if p.startswith(b"*"))
_NAMES = {p.rstrip(b"/") for p, _ in _DEFAULTS if b"*" not in p} | {b"tmp"}


@dataclass(frozen=True, slots=True)
class _Rule:
    folder: bytes  # the pattern is relative to this, which ends in a slash
    pattern: re.Pattern[str]
    only_folders: bool
    excludes: bool
    wording: str


class Ignore:
    """The rules below `root`, with `patterns` from the settings.

    The last matching rule decides: the nearest .lisdignore, those above it, `patterns`, then the
    built-in ones. Each .lisdignore is read once, so make a new instance for each scan.
    """

    def __init__(self, root: bytes, patterns: Sequence[str] = ()) -> None:
        self._root = root.rstrip(b"/")
        own = _compile(self._root, [(line, "the settings") for line in patterns])
        self._rules = {self._root: _read(self._root) + own}

    def rule(self, path: bytes, is_dir: bool) -> str | None:
        """The rule that excludes this entry, given that its parents are not excluded."""
        folder, _, name = path.rpartition(b"/")
        rules = self._rules.get(folder)
        if rules is None:
            rules = self._rules_in(folder)
        for rule in rules:
            if _matches(rule, path, is_dir):
                return rule.wording if rule.excludes else None
        name = name.lower()
        if name.startswith(_PREFIXES) or name.endswith(_SUFFIXES) or name in _NAMES:
            return _built_in(folder, name, path, is_dir)
        return None

    def rule_with_parents(self, path: bytes, is_dir: bool) -> str | None:
        """The rule that excludes this entry or a folder between it and the root."""
        if not path.startswith(self._root + b"/"):
            return None
        end = len(self._root)
        while (end := path.find(b"/", end + 1)) != -1:
            if found := self.rule(path[:end], True):
                return found
        return self.rule(path, is_dir)

    def has_unreadable_rules(self, folder: bytes) -> bool:
        """Such a folder's entries are all excluded."""
        return any(rule.pattern is _EVERYTHING for rule in self._rules_in(folder))

    def _rules_in(self, folder: bytes) -> tuple[_Rule, ...]:
        """The rules for a folder's entries, strongest first."""
        unknown = []
        while folder not in self._rules and len(folder) > len(self._root):
            unknown.append(folder)
            folder = folder.rpartition(b"/")[0]
        rules = self._rules.get(folder, ())
        for folder in reversed(unknown):
            rules = self._rules[folder] = _read(folder) + rules
        return rules


def _built_in(folder: bytes, name: bytes, path: bytes, is_dir: bool) -> str | None:
    if is_dir and name == b"tmp":
        return "built-in rule tmp/ (mail being delivered)" if _is_maildir(folder) else None
    if is_dir and name.startswith(b".") and _is_maildir(path):
        return None  # a Maildir++ folder, such as .Sent
    for pattern, wording in _DEFAULTS:
        if fnmatch.fnmatchcase(name, pattern.rstrip(b"/") if is_dir else pattern):
            return wording
    return None


def _is_maildir(folder: bytes) -> bool:
    return os.path.isdir(folder + b"/cur") and os.path.isdir(folder + b"/new")


def _matches(rule: _Rule, path: bytes, is_dir: bool) -> bool:
    if rule.only_folders and not is_dir:
        return False
    relative = path[len(rule.folder) :].decode(errors="surrogateescape")  # whatever the locale
    found = rule.pattern.search(normalize("NFC", relative))
    # pathspec's one group marks a match with a parent, which says nothing of this entry: `!docs`
    # must not bring back docs/.git.
    return found is not None and found.lastindex is None


def _read(folder: bytes) -> tuple[_Rule, ...]:
    path = folder + b"/" + IGNORE_FILE
    if not os.path.isfile(path):
        return ()
    from lisd.model.reasons import UnreadableError
    from lisd.readers.decoding import decode

    source = path.decode(errors="replace")
    try:
        with open(path, "rb") as file:
            lines = decode(file.read()).split("\n")
    except (OSError, UnreadableError):
        # It may name something private, so nothing that it could cover is indexed.
        return (_Rule(folder + b"/", _EVERYTHING, False, True, f"{source}, which cannot be read"),)
    return _compile(folder, [(line, f"{source}, line {n}") for n, line in enumerate(lines, 1)])


def _compile(folder: bytes, lines: list[tuple[str, str]]) -> tuple[_Rule, ...]:
    if not lines:
        return ()
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    rules = []
    for line, source in reversed(lines):
        only_folders = line.rstrip().endswith("/")
        try:
            parsed = GitIgnoreSpecPattern(
                normalize("NFC", line.rstrip()[:-1] if only_folders else line)
            )
        except ValueError:
            continue  # as in git, a malformed pattern matches nothing
        if parsed.regex is not None:
            wording = f"rule {line.strip()} ({source})"
            rules.append(
                _Rule(folder + b"/", parsed.regex, only_folders, bool(parsed.include), wording)
            )
    return tuple(rules)
