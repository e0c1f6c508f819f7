"""Context files. Each format is a module with `parse(text)` and `lines(context)`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from lisd.fca.context import Context
from lisd.fca.errors import ContextError
from lisd.fca.formats import burmeister, fimi, json_lists, spreadsheet
from lisd.fca.relation import Relation, Source, relation_of
from lisd.model.decoding import NotTextError, decoded


class Format(Protocol):
    def parse(self, text: str) -> Context:
        """Lines of `text` are parted by line feeds alone."""

    def lines(self, context: Relation) -> Iterable[str]:
        """Refuses what it cannot write when it is called, not in the middle of the file."""


FORMATS: dict[str, Format] = {
    ".cxt": burmeister,
    ".csv": spreadsheet,
    ".dat": fimi,
    ".json": json_lists,
}
_READ_AS = {".tsv": ".csv", ".fimi": ".dat"}


def read_context(path: str | os.PathLike[str]) -> Context:
    """Read a file in any common encoding, in the format that its extension names."""
    path = Path(path)
    try:
        suffix = path.suffix.lower()
        format = _format(_READ_AS.get(suffix, suffix))
        return format.parse(_text(path.read_bytes()))
    except OSError as error:
        raise ContextError(f"cannot read {path}: {error.strerror}") from error
    except ContextError as error:
        raise ContextError(f"{path}: {error}") from None


def write_context(context: Source, path: str | os.PathLike[str]) -> None:
    """Write UTF-8, in the format that the extension names."""
    path = Path(path)
    try:
        lines = _format(path.suffix.lower()).lines(relation_of(context))
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(f"{line}\n" for line in lines)
    except OSError as error:
        raise ContextError(f"cannot write {path}: {error.strerror}") from error
    except ContextError as error:
        raise ContextError(f"{path}: {error}") from None


def _format(suffix: str) -> Format:
    if suffix not in FORMATS:
        raise ContextError(f"the name of a context file ends in one of {', '.join(FORMATS)}")
    return FORMATS[suffix]


def _text(data: bytes) -> str:
    try:
        text = decoded(data)
    except NotTextError:
        raise ContextError("this is not a text file") from None
    except UnicodeError as error:
        raise ContextError(f"its text is damaged: {error}") from None
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
