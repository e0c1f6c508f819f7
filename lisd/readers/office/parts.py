"""The XML parts of a ZIP package, read as streams.

anydoc is not used for these: it leaves out headers, footers, comments and charts, and refuses a
part of two million nodes, which a long book or a sheet of 100,000 rows has.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from lisd.readers.limits import MAX_TEXT, Allowance, check_size


@dataclass(frozen=True, slots=True)
class Dialect:
    """What elements mean, by their names without a prefix."""

    lines: frozenset[str]  # gives a line; one within another is taken out and follows it
    text: frozenset[str]  # the characters in these are shown
    hidden: frozenset[str]
    characters: dict[str, str]  # empty elements that stand for a character
    marks: dict[str, str] = field(default_factory=dict)  # elements to note, and which attribute


class Mark(NamedTuple):
    element: str
    value: str


class Lines(NamedTuple):
    texts: list[str]  # of each of a dialect's lines, even the empty ones
    marks: dict[int, list[Mark]]  # by the index of the line that each is in, or else precedes


class Parts:
    def __init__(self, archive: ZipFile, allowance: Allowance) -> None:
        self._archive = archive
        self._allowance = allowance
        self.names = set(archive.namelist())

    def matching(self, *patterns: str) -> list[str]:
        """Names in the order of the patterns, and slide2 before slide10."""
        return [
            name
            for pattern in patterns
            for name in sorted(filter(re.compile(pattern).fullmatch, self.names), key=_natural)
        ]

    def open(self, name: str) -> IO[bytes]:
        # zipfile never gives more than the declared size, so this refuses a bomb unopened.
        self._allowance.spend(self._archive.getinfo(name).file_size)
        return self._archive.open(name)

    def read(self, name: str) -> bytes:
        """Empty for a missing part."""
        if name not in self.names:
            return b""
        check_size(self._archive.getinfo(name).file_size, MAX_TEXT, "in one part")
        with self.open(name) as stream:
            return stream.read(MAX_TEXT)

    def related(self, name: str) -> dict[str, str]:
        """The parts that one of Office's parts refers to, by the id of the reference."""
        folder, file = posixpath.split(name)
        targets = {
            relation.get("Id", ""): posixpath.normpath(
                posixpath.join("/", folder, relation.get("Target", ""))
            ).lstrip("/")
            for _, relation in self.elements(f"{folder}/_rels/{file}.rels")
        }
        return {key: target for key, target in targets.items() if target in self.names}

    def elements(self, name: str) -> Iterator[tuple[str, ElementTree.Element]]:
        """Each element as it ends, with its local name. Nothing for a missing part."""
        if name in self.names:
            with self.open(name) as stream:
                for _, element in ElementTree.iterparse(stream):
                    yield element.tag.rpartition("}")[2], element

    def lines(self, name: str, dialect: Dialect) -> Lines:
        collector = _Collector(dialect)
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = collector.start
        parser.EndElementHandler = collector.end
        parser.CharacterDataHandler = collector.characters
        with self.open(name) as stream:
            parser.ParseFile(stream)
        return Lines(collector.lines, collector.marks)


def relation_id(element: ElementTree.Element) -> str:
    return next((value for key, value in element.items() if key.endswith("}id")), "")


class _Collector:
    def __init__(self, dialect: Dialect) -> None:
        self.lines: list[str] = []
        self.marks: dict[int, list[Mark]] = {}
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
        if name in self._dialect.marks:
            wanted = self._dialect.marks[name]
            value = next((v for k, v in attributes.items() if k.rpartition(":")[2] == wanted), "")
            place = self._open[-1][0] if len(self._open) > 1 else len(self.lines)
            self.marks.setdefault(place, []).append(Mark(name, value))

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
