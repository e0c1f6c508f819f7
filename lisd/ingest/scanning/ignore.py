"""Which files and folders are left out: built-in rules, the settings, and .lisdignore files."""

import fnmatch
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize
from zlib import crc32

from lisd.ingest.scanning.wildcards import compile_wildcards
from lisd.model.settings import IGNORE_FILE

_EVERYTHING = re.compile(".*", re.DOTALL)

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
    folder: bytes | None  # with a final slash; none for a pattern that is about names alone
    pattern: re.Pattern[str]
    only_folders: bool
    excludes: bool
    wording: str


class Ignore:
    """The rules for everything in some indexed folders, with `patterns` from the settings.

    The last matching rule decides: the nearest .lisdignore, those above it up to `/`, `patterns`,
    then the built-in ones. Each .lisdignore is read once, so make a new instance for each scan.
    """

    def __init__(self, roots: Iterable[bytes], patterns: Sequence[str] = ()) -> None:
        self._roots = {root.rstrip(b"/") for root in roots}
        self._patterns = [(line, "the settings") for line in patterns]
        self._rules: dict[bytes, tuple[_Rule, ...]] = {}

    def rule(self, path: bytes, is_dir: bool, built_in: bool = True) -> str | None:
        """The rule that excludes this entry, given that its parents are not excluded."""
        folder, _, name = path.rpartition(b"/")
        for rule in self._rules_in(folder):
            if _matches(rule, path, name, is_dir):
                return rule.wording if rule.excludes else None
        name = name.lower()
        if name.startswith(_PREFIXES) or name.endswith(_SUFFIXES) or name in _NAMES:
            return _built_in(folder, name, path, is_dir) if built_in else None
        return None

    def rule_with_parents(self, path: bytes, is_dir: bool, root: bytes) -> str | None:
        """The rule that excludes this entry or a folder above it.

        The built-in rules hold only below the root, since the user has asked for that by name.
        """
        end = 0
        while (end := path.find(b"/", end + 1)) != -1:
            if found := self.rule(path[:end], True, end > len(root)):
                return found
        return self.rule(path, is_dir, len(path) > len(root)) if path != b"/" else None

    def excludes_member(self, archive: bytes, member: str) -> bool:
        """The user's rules treat an archive as a folder."""
        path = archive + b"/" + member.encode(errors="surrogatepass").replace(b"\0", b"")
        return bool(self._rules_in(archive) and self.rule_with_parents(path, False, root=path))

    def fingerprint(self, archive: bytes) -> int:
        """Not zero, and another one when the rules for its members may have changed."""
        rules = [rule.wording for rule in self._rules_in(archive)]
        return crc32(repr((rules, archive if rules else b"")).encode()) or 1

    def has_unreadable_rules(self, folder: bytes) -> bool:
        """Such a folder's entries are all excluded."""
        return any(rule.pattern is _EVERYTHING for rule in self._rules_in(folder.rstrip(b"/")))

    def _rules_in(self, folder: bytes) -> tuple[_Rule, ...]:
        """The rules for a folder's entries, strongest first."""
        if folder in self._rules:
            return self._rules[folder]
        unknown = [folder]
        while unknown[-1] and (parent := unknown[-1].rpartition(b"/")[0]) not in self._rules:
            unknown.append(parent)
        rules = self._rules[parent] if unknown[-1] else ()
        for folder in reversed(unknown):
            settings = _compile(folder, self._patterns) if folder in self._roots else ()
            rules = self._rules[folder] = _read(folder) + rules + settings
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


def _matches(rule: _Rule, path: bytes, name: bytes, is_dir: bool) -> bool:
    if rule.only_folders and not is_dir:
        return False
    subject = name if rule.folder is None else path[len(rule.folder) :]
    text = subject.decode(errors="surrogateescape")  # whatever the locale
    return rule.pattern.fullmatch(normalize("NFC", text)) is not None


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
        return (_Rule(None, _EVERYTHING, False, True, f"{source}, which cannot be read"),)
    return _compile(folder, [(line, f"{source}, line {n}") for n, line in enumerate(lines, 1)])


def _compile(folder: bytes, lines: list[tuple[str, str]]) -> tuple[_Rule, ...]:
    rules = []
    for line, source in reversed(lines):
        text = normalize("NFC", line).rstrip(" ")
        if (len(text) - len(text.rstrip("\\"))) % 2 and line.endswith(" "):
            text += " "  # a backslash keeps the space after it
        pattern = text.removeprefix("!").removesuffix("/")
        # As in git, a malformed pattern matches nothing.
        if (
            pattern
            and text[0] != "#"
            and (compiled := compile_wildcards(pattern.removeprefix("/")))
        ):
            anchor = folder + b"/" if "/" in pattern else None
            wording = f"rule {line.strip()} ({source})"
            rules.append(_Rule(anchor, compiled, text.endswith("/"), text[0] != "!", wording))
    return tuple(rules)
