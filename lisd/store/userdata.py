"""The journal as applied so far, in a form that can be looked up."""

import os
from collections.abc import Iterator
from functools import cached_property

from xxhash import xxh3_128_digest

from lisd.model.tags import Entailment
from lisd.store.journal import Fact, Marks, Place
from lisd.store.meta import FACTS, Meta
from lisd.store.records import encode, pack, unpack
from lisd.store.table import Table

# Kinds of facts.
FOLDER = "folder"  # path
RULE = "rule"  # premise, conclusion
MANUAL = "manual"  # tag


class Facts:
    def __init__(self, meta: Meta) -> None:
        self._meta = meta
        self._statements: dict[tuple[str, ...], None] = dict.fromkeys(meta[FACTS])

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self._statements)

    def of(self, kind: str) -> list[tuple[str, ...]]:
        """What follows the kind in each such statement, oldest first."""
        return [statement[1:] for statement in self._statements if statement[0] == kind]

    @cached_property
    def folders(self) -> list[bytes]:
        return [os.fsencode(path) for path in self.folder_names()]

    def folder_names(self) -> list[str]:
        return [path for (path,) in self.of(FOLDER)]

    def entailment(self) -> Entailment:
        return Entailment(self.of(RULE))

    def holds(self, statement: tuple[str, ...]) -> bool:
        return statement in self._statements

    def apply(self, fact: Fact) -> None:
        self._statements.pop(fact.statement, None)
        if fact.holds:
            self._statements[fact.statement] = None
        vars(self).pop("folders", None)
        self._meta[FACTS] = tuple(self._statements)


def _home(path: bytes, part: str) -> bytes:
    return xxh3_128_digest(path + b"\0" + encode(part))


def _keys(place: Place) -> tuple[bytes, bytes]:
    home = _home(place.path, place.part)
    return b"p" + home + place.digest, b"d" + place.digest + home


class MarksTable:
    """Marks by place and by content. They stay when their document goes."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def __bool__(self) -> bool:
        return len(self._table) > 0

    def __iter__(self) -> Iterator[Marks]:
        return self._scan(b"p")

    def get(self, place: Place) -> Marks:
        data = self._table.get(_keys(place)[0])
        return Marks(place) if data is None else _decode(data)

    def at(self, path: bytes, part: str) -> list[Marks]:
        """Those of whatever content has been there."""
        return list(self._scan(b"p" + _home(path, part)))

    def of_content(self, digest: bytes) -> list[Marks]:
        return [marks for marks in self._scan(b"d" + digest) if marks.place.digest == digest]

    def apply(self, marks: Marks) -> None:
        for place in (*marks.was, marks.place):
            for key in _keys(place):
                self._table.delete(key)
        if not marks.is_empty():
            for key in _keys(marks.place):
                self._table.put(key, pack(marks[:-1]))

    def _scan(self, prefix: bytes) -> Iterator[Marks]:
        return (_decode(data) for _, data in self._table.scan(prefix))


def _decode(data: bytes) -> Marks:
    place, *lists = unpack(data)
    return Marks(Place._make(place), *lists)
