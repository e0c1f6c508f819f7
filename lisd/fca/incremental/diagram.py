# mypyc: compile
"""The Hasse diagram, changed by one delta at a time: the lines marked ◇ in Ferré's section 3.

The paper keeps each concept's sub-concepts. This keeps its upper covers, which are few and small,
and no extents, so a modified concept needs no change. The bottom is implied: it lies below the
*leaves*, the concepts whose intents are the maximal descriptions.
"""

from collections.abc import Callable
from typing import final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i32, i64

from lisd.fca.incremental.delta import Delta
from lisd.fca.incremental.records import (
    copy_cover,
    cover_width,
    intent_size,
    is_subset,
    pack_intent,
    write_cover,
)


@final
class Diagram:
    """`records` holds packed concepts. With `load`, it holds only changes to a stored diagram."""

    def __init__(self, load: Callable[[bytes], bytes] | None = None) -> None:
        self._load = load
        self.records: dict[bytes, bytes] = {}
        self.deleted: set[bytes] = set()  # from the stored diagram, before `records` is applied
        self.concepts: i64 = 0
        self.edges: i64 = 0
        self.leaves: i64 = 0

    def insert(self, delta: Delta) -> None:
        """The paper's `add-object`."""
        for index in range(len(delta.new)):
            intent = delta.attributes(delta.new[index])
            self._create(intent, delta, delta.upper_covers(delta.new[index]))
            generator = delta.generators[index]
            self.add_covers(pack_intent(generator), _packed(intent, generator))
            self.edges += 1
        if delta.adds_leaf():
            lowest = delta.lowest()
            self._create(delta.description, delta, lowest)
            self.leaves += _leaves_gained(delta, lowest)

    def retract(self, delta: Delta) -> None:
        """Undo `insert`, given the delta against the context that no longer has the object."""
        for index in range(len(delta.new)):
            intent = delta.attributes(delta.new[index])
            upper_covers = delta.upper_covers(delta.new[index])
            self._delete(intent, upper_covers)
            self._bypass_cover(delta.generators[index], intent, delta, upper_covers)
        if delta.adds_leaf():
            lowest = delta.lowest()
            self._delete(delta.description, lowest)
            self.leaves -= _leaves_gained(delta, lowest)

    def add_covers(self, key: bytes, new: bytes) -> None:
        """The paper's `insert-sub`, upwards: new concepts replace the covers above them.

        The caller counts the new edges.
        """
        covers = self._covers_outside(key, new, cover_width(intent_size(key)))
        covers.write(new)
        self.records[key] = covers.getvalue()

    def _create(self, intent: vec[i32], delta: Delta, upper_covers: vec[i64]) -> None:
        covers = BytesWriter()
        for cover in upper_covers:
            write_cover(covers, delta.attributes(cover), intent)
        self.records[pack_intent(intent)] = covers.getvalue()
        self.concepts += 1
        self.edges += len(upper_covers)

    def _delete(self, intent: vec[i32], upper_covers: vec[i64]) -> None:
        key = pack_intent(intent)
        self.records.pop(key, None)
        if self._load is not None:
            self.deleted.add(key)
        self.concepts -= 1
        self.edges -= len(upper_covers)

    def _bypass_cover(
        self, generator: vec[i32], intent: vec[i32], delta: Delta, upper_covers: vec[i64]
    ) -> None:
        """Link a generator to what stays above a deleted concept, unless a path leads there."""
        key, width = pack_intent(generator), cover_width(len(generator))
        covers = self._covers_outside(key, _packed(intent, generator), width)
        others = covers.getvalue()
        for cover in upper_covers:
            if delta.is_modified(cover):
                packed = _packed(delta.attributes(cover), generator)
                if not _within_any(packed, 0, others, width):
                    covers.write(packed)
                    self.edges += 1
        self.records[key] = covers.getvalue()

    def _covers_outside(self, key: bytes, subsets: bytes, width: i64) -> BytesWriter:
        """A concept's upper covers, without those that lie within these subsets of its intent."""
        covers = self.records.get(key)
        if covers is None:
            assert self._load is not None
            covers = self._load(key)
        kept = BytesWriter()
        start: i64 = 0
        while start < len(covers):
            if _within_any(covers, start, subsets, width):
                self.edges -= 1
            else:
                copy_cover(kept, covers, start, width)
            start += width
        return kept


def _packed(cover: vec[i32], intent: vec[i32]) -> bytes:
    packed = BytesWriter()
    write_cover(packed, cover, intent)
    return packed.getvalue()


def _within_any(cover: bytes, at: i64, covers: bytes, width: i64) -> bool:
    start: i64 = 0
    while start < len(covers):
        if is_subset(cover, at, covers, start, width):
            return True
        start += width
    return False


def _leaves_gained(delta: Delta, lowest: vec[i64]) -> i64:
    """The description becomes a leaf, and the concepts directly above it cease to be."""
    gained: i64 = 1
    for intent in lowest:
        gained -= i64(delta.is_modified(intent) and delta.is_leaf(intent))
    return gained
