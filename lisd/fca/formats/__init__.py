"""Context files. Each format is a module with `parse(text)` and `lines(context)`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from lisd.fca.context import Context
from lisd.fca.errors import ContextError
from lisd.fca.formats import burmeister, fimi, json_lists, many_valued, spreadsheet
from lisd.fca.relation import Relation, Source, relation_of
from lisd.fca.scaling.table import ValueTable
from lisd.model.decoding import NotTextError, decoded


class ContextFormat(Protocol):
    def parse(self, text: str) -> Context:
        """Lines of `text` are parted by line feeds alone."""

    def lines(self, context: Relation) -> Iterable[str]:
        """Refuses what it cannot write when it is called, not in the middle of the file."""


FORMATS: dict[str, ContextFormat] = {
    ".cxt": burmeister,
    ".csv": spreadsheet,
    ".dat": fimi,
    ".json": json_lists,
}
_READ_AS = {".tsv": ".csv", ".fimi": ".dat"}


def read_context(path: str | os.PathLike[str]) -> Context:
    """Read a file in any common encoding, in the format that its extension names."""
    with reading(path):
        return _format(_read_as(path)).parse(text_of(path))


def read_table(path: str | os.PathLike[str], decimal: str = "") -> ValueTable:
    """Read a .csv or .tsv file of values, for `scale`. `decimal` settles what 1,234 means."""
    if decimal not in ("", ".", ","):
        raise ContextError(f"the decimal mark is a point or a comma, not {decimal!r}")
    with reading(path):
        if _read_as(path) not in (".csv", ".txt"):
            raise ContextError("a table of values is read from .csv or .tsv, so save it as one")
        return many_valued.parse(text_of(path), decimal)


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[None]:
    """Names the file in what goes wrong."""
    try:
        yield
    except OSError as error:
        raise ContextError(f"cannot read {path}: {error.strerror}") from error
    except ContextError as error:
        raise type(error)(f"{path}: {error}") from None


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


def _format(suffix: str) -> ContextFormat:
    if suffix not in FORMATS:
        raise ContextError(f"the name of a context file ends in one of {', '.join(FORMATS)}")
    return FORMATS[suffix]


def _read_as(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    return _READ_AS.get(suffix, suffix)


def text_of(path: str | os.PathLike[str]) -> str:
    try:
        text = decoded(Path(path).read_bytes())
    except NotTextError:
        raise ContextError("this is not a text file") from None
    except UnicodeError as error:
        raise ContextError(f"its text is damaged: {error}") from None
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
