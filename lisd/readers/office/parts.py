"""The XML parts of a ZIP package, read as streams.

anydoc is not used for these: it leaves out headers, footers, comments and charts, and refuses a
part of two million nodes, which a long book or a sheet of 100,000 rows has.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from lisd.readers.limits import MAX_UNPACKED, check_size


@dataclass(frozen=True, slots=True)
class Dialect:
    """What elements mean, by their names without a prefix."""

    lines: frozenset[str]  # gives a line; one within another is taken out and follows it
    text: frozenset[str]  # the characters in these are shown
    hidden: frozenset[str]
    characters: dict[str, str]  # empty elements that stand for a character


class Parts:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._unpacked = 0
        self.names = archive.namelist()

    def matching(self, *patterns: str) -> list[str]:
        """Names in the order of the patterns, and slide2 before slide10."""
        return [
            name
            for pattern in patterns
            for name in sorted(filter(re.compile(pattern).fullmatch, self.names), key=_natural)
        ]

    def open(self, name: str) -> IO[bytes]:
        # zipfile never gives more than the declared size, so this refuses a bomb unopened.
        self._unpacked += self._archive.getinfo(name).file_size
        check_size(self._unpacked, MAX_UNPACKED, "unpacked")
        return self._archive.open(name)

    def elements(self, name: str) -> Iterator[tuple[str, ElementTree.Element]]:
        """Each element as it ends, with its local name. Nothing for a missing part."""
        if name in self.names:
            with self.open(name) as stream:
                for _, element in ElementTree.iterparse(stream):
                    yield element.tag.rpartition("}")[2], element

    def lines(self, name: str, dialect: Dialect) -> list[str]:
        """The text of each of the dialect's lines, even the empty ones."""
        collector = _Collector(dialect)
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = collector.start
        parser.EndElementHandler = collector.end
        parser.CharacterDataHandler = collector.characters
        with self.open(name) as stream:
            parser.ParseFile(stream)
        return collector.lines


class _Collector:
    def __init__(self, dialect: Dialect) -> None:
        self.lines: list[str] = []
        self._dialect = dialect
        self._open: list[tuple[int, list[str]]] = [(0, [])]  # unfinished lines: place, pieces
        self._in_text = 0
        self._in_hidden = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        if self._in_hidden or name in self._dialect.hidden:
            self._in_hidden += 1
        elif name in self._dialect.characters:
            self._open[-1][1].append(self._dialect.characters[name])
        else:
            self._in_text += name in self._dialect.text
            if name in self._dialect.lines:
                self._open.append((len(self.lines), []))
                self.lines.append("")

    def end(self, name: str) -> None:
        if self._in_hidden:
            self._in_hidden -= 1
            return
        name = name.rpartition(":")[2]
        self._in_text -= name in self._dialect.text
        if name in self._dialect.lines:
            place, pieces = self._open.pop()
            self.lines[place] = "".join(pieces)

    def characters(self, text: str) -> None:
        if self._in_text and not self._in_hidden:
            self._open[-1][1].append(text)


def _natural(name: str) -> tuple[int, str]:
    return len(name), name
