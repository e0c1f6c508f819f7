# mypyc: compile
"""The descriptions and their concept lattice, in three tables.

    rows      document  -> its attributes, ascending little-endian u32
    extents   attribute -> its documents (see `document_sets`); also all documents, and the counts
    concepts  intent    -> upper covers, as `lisd.fca.incremental.records` packs them

The bottom concept is not stored, unless some document has every attribute. Queries import this
module, so all that needs the kernel is in `lattice_writer`.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from librt.strings import read_i32_le
from librt.vecs import vec
from mypy_extensions import i32
from pyroaring import BitMap

from lisd.fca.incremental.records import key_of, unpack_covers, unpack_intent, with_bottom
from lisd.store.document_sets import DocumentSets, unpack_set
from lisd.store.table import Table, number_key

Intent = tuple[int, ...]

MAX_ATTRIBUTES: Final = 24  # in a description

# Keys of the extents table.
DESCRIBED: Final = b"\0described"
TOTALS: Final = b"\0totals"
ATTRIBUTE: Final = b"a"  # and its number
TOTALS_FORMAT = struct.Struct("<3Q")  # concepts, edges and leaves, without the bottom


def pack_description(attributes: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(attributes)}I", *attributes)


def attributes_of(packed: bytes) -> vec[i32]:
    """Of a packed description."""
    return vec[i32]([read_i32_le(packed, at) for at in range(0, len(packed), 4)])


def _unpack_description(packed: bytes) -> Intent:
    return tuple([int(attribute) for attribute in attributes_of(packed)])


def shared_attributes(packed: bytes, other: bytes) -> list[int]:
    """Of two packed descriptions."""
    theirs = attributes_of(other)
    return [int(attribute) for attribute in attributes_of(packed) if attribute in theirs]


class Counts(NamedTuple):
    """The top and the bottom are included."""

    objects: int
    attributes: int
    concepts: int
    edges: int


class LatticeReader:
    def __init__(self, rows: Table, extents: Table, concepts: Table) -> None:
        self._rows = rows
        self._extents = extents
        self._columns = DocumentSets(extents, ATTRIBUTE)
        self._concepts = concepts

    def description(self, doc: int) -> Sequence[int]:
        """Ascending; empty if the document has none."""
        return _unpack_description(self._rows.get(number_key(doc)) or b"")

    def packed_descriptions(self, docs: Iterable[int]) -> list[bytes]:
        """A little-endian u32 array for each document, in order; empty if it has none."""
        keys = [doc.to_bytes(4) for doc in docs]  # number_key, without a call per document
        rows = self._rows.get_many(keys)
        if len(rows) == len(keys):
            return [packed for _, packed in rows]
        found = dict(rows)
        return [found.get(key, b"") for key in keys]

    def described(self) -> BitMap:
        """All objects of the lattice, those with an empty description too."""
        return unpack_set(self._extents.get(DESCRIBED))

    def column(self, attribute: int) -> BitMap:
        """The documents whose row has it: the extent of its concept."""
        return self._columns.get(attribute)

    def upper_covers(self, intent: Sequence[int]) -> list[Intent] | None:
        """The intents directly above a concept, or None if no such concept is stored."""
        key = key_of(intent)
        covers = self._concepts.get(key)
        return None if covers is None else unpack_covers(covers, unpack_intent(key))

    def concepts(self) -> Iterator[tuple[Intent, list[Intent]]]:
        """The intent and upper covers of every concept that has an object."""
        for key, covers in self._concepts.scan():
            intent = unpack_intent(key)
            yield intent, unpack_covers(covers, intent)

    def descriptions(self) -> Iterator[tuple[int, Intent]]:
        for key, packed in self._rows.scan():
            yield int.from_bytes(key), _unpack_description(packed)

    def extents(self) -> Iterator[tuple[int, BitMap]]:
        return iter(self._columns)

    def stored_concepts(self) -> int:
        return len(self._concepts)

    def totals(self) -> tuple[int, int, int]:
        """The stored concepts, the edges between them, and the leaves among them."""
        packed = self._extents.get(TOTALS)
        return TOTALS_FORMAT.unpack(packed) if packed else (0, 0, 0)

    def counts(self) -> Counts:
        objects = len(self._rows)
        attributes = len(self._extents) - 2 if objects else 0
        return Counts(objects, attributes, *with_bottom(*self.totals()))
