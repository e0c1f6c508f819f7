"""Printing. Text from documents, file names and tags goes through `safe` on its way out."""

import dataclasses
import os
import re
import sys
from collections.abc import Iterable
from typing import TextIO

import typer

from lisd.model.addresses import address_of

_CONTROLS = "\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_STYLES = {"bold": "1", "dim": "2", "match": "1;33", "link": "36", "error": "1;31"}


def safe(text: str) -> str:
    """With whatever a terminal would obey, or could not show, written as an escape."""
    if text.isprintable():
        return text
    return re.sub(f"[{_CONTROLS}\ud800-\udfff]", _escape, text)


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code & 0xFF:02x}" if 0xDC80 <= code <= 0xDCFF else ascii(match[0])[1:-1]


def styled(text: str, style: str, stream: TextIO | None = None) -> str:
    """The text made safe, in colour if that is wanted."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if plain or not text or not (stream or sys.stdout).isatty():
        return safe(text)
    return f"\x1b[{_STYLES[style]}m{safe(text)}\x1b[0m"


def write(text: str = "") -> None:
    """A line of results, which the caller has made safe."""
    write_bytes(text.encode(sys.stdout.encoding, "backslashreplace") + b"\n")


def write_bytes(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        if sys.stdout.line_buffering:
            sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit from None


def write_paths(paths: Iterable[str], null: bool) -> None:
    """For other programs. Only the NUL form can carry a name with control characters."""
    for path in paths:
        if sys.stdout.isatty():
            path = safe(path)
        elif not (null or path.isprintable()):
            path = re.sub(f"[{_CONTROLS}]", _escape, path)
        write_bytes(os.fsencode(path) + (b"\0" if null else b"\n"))


def write_json(value: object) -> None:
    import json

    write(json.dumps(value, default=_fields))


def _fields(value: object) -> dict[str, object]:
    """A result's fields. Only a message in a mailbox has a `part`."""
    assert dataclasses.is_dataclass(value)
    fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return {name: item for name, item in fields.items() if item or name != "part"}


def message(text: str) -> None:
    sys.stdout.flush()  # so that the two streams keep their order in one file
    print(safe(text), file=sys.stderr)


def explain(error: Exception) -> None:
    """An expected failure. A query's syntax error also points at its column."""
    cause = str(error)
    if isinstance(error, OSError) and error.strerror:
        cause = (
            f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error.strerror
        )
    print(styled("lisd:", "error", sys.stderr), safe(cause), file=sys.stderr)
    if column := getattr(error, "column", 0):
        query, start = getattr(error, "query", ""), max(column - 60, 0)
        message("  " + query[start : start + 76])
        message("  " + " " * len(safe(query[start : column - 1])) + "^")


def width() -> int:
    return min(typer.get_terminal_size().columns, 100) if sys.stdout.isatty() else 80


def short_path(path: str, part: str = "") -> str:
    """Relative to the working folder or the home folder, if it lies in one."""
    for folder, name in ((_working_folder(), ""), (os.path.expanduser("~"), "~/")):
        if path.startswith(folder + "/"):
            path = name + path[len(folder) + 1 :]
            break
    return address_of(path, part)


def _working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return "/"


def empty_library(store: os.PathLike[str]) -> str:
    """It names the store, since the documents may be in another."""
    where = short_path(os.fspath(store))
    return f"The library is empty. Run `lisd index FOLDER` to fill the store in {where}."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def write_row(label: str, items: Iterable[tuple[str, str]], gap: str = "   ") -> None:
    """A labelled list, wrapped between its items. Each is a text and a dim note after it."""
    indent, room = 12, width()
    lines: list[list[str]] = []
    used = room
    for text, note in items:
        size = len(safe(text)) + (len(safe(note)) + 1 if note else 0)
        if used + len(gap) + size > room:
            lines.append([])
            used = indent - len(gap)
        lines[-1].append(safe(text) + (" " + styled(note, "dim") if note else ""))
        used += len(gap) + size
    for line in lines:
        write(styled(label, "bold") + " " * (indent - len(label)) + gap.join(line))
        label = ""
