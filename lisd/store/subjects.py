"""Subjects: what each is called, and what a document must be like to be filed in it.

A subject is known by its path, such as `space/orbit`. Its documents are in an ordinary column.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lisd.store.columns import Facet
from lisd.store.meta import Key
from lisd.store.records import encode, pack, unpack
from lisd.store.table import Table, bounded

SUBJECT = "subject"  # the field of the subjects' columns
FILING = "filing"  # the field of the three columns below
GROUPED: Facet = (FILING, "grouped")  # the documents that were there at the last regrouping
FILED: Facet = (FILING, "filed")  # those that today's subjects have taken or turned down
CENTROID_TERMS: Facet = (FILING, "terms")  # not documents, but every term that a centroid has

GROUPED_COUNT = Key("grouped documents", 0)  # at the last regrouping

Centroid = dict[int, int]
"""The terms of a subject's average document, with their weights."""


class Subject(NamedTuple):
    path: str
    attribute: int | None  # the key term that it is named for

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def facet(self) -> Facet:
        return SUBJECT, self.path


def path_below(parent: str, name: str) -> str:
    return f"{parent}/{name}" if parent else name


def restates(label: str, path: str) -> bool:
    """Whether a key term has only words that the names in a path have."""
    return set(label.split()) <= set(path.replace("/", " ").split())


def _level_key(parent: str) -> bytes:
    return b"s" + bounded(encode(parent)) + b"\0"


def _key(subject: Subject) -> bytes:
    return _level_key(subject.parent) + bounded(encode(subject.name))


def _centroid_key(subject: Subject) -> bytes:
    return b"c" + _key(subject)


class Subjects:
    def __init__(self, table: Table) -> None:
        self._table = table

    def __iter__(self) -> Iterator[Subject]:
        """Each comes before those below it."""
        return iter(self._starting(b"s"))

    def below(self, parent: str = "") -> list[Subject]:
        """One level below a path. Below the empty one are the top-level subjects."""
        return self._starting(_level_key(parent))

    def _starting(self, prefix: bytes) -> list[Subject]:
        return sorted(Subject._make(unpack(data)) for _, data in self._table.scan(prefix))

    def centroid(self, subject: Subject) -> Centroid:
        terms, weights = unpack(self._table.get(_centroid_key(subject)) or b"")
        return dict(zip(terms, weights, strict=True))

    def put(self, subject: Subject, centroid: Centroid) -> None:
        self._table.put(_key(subject), pack(subject))
        self._table.put(_centroid_key(subject), pack((list(centroid), list(centroid.values()))))

    def delete(self, subject: Subject) -> None:
        self._table.delete(_key(subject))
        self._table.delete(_centroid_key(subject))
