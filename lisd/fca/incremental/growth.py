# mypyc: compile
"""The deltas of a run of objects, as a task that needs no lattice and no other task's result.

A delta depends only on the objects before it. So any process that is sent their descriptions can
find the deltas, and apply them to a diagram of its own, in which older concepts have no covers.
"""

from typing import NamedTuple

import msgpack

from lisd.fca.incremental.delta import Delta
from lisd.fca.incremental.diagram import Diagram
from lisd.fca.incremental.runs import Runs


class Growth(NamedTuple):
    """The records are packed, since a writer may hold millions before their turn comes."""

    created: bytes
    extended: bytes  # older concepts, with just their new covers
    concepts: int
    edges: int
    leaves: int


class _Older:
    def __init__(self) -> None:
        self.keys: list[bytes] = []

    def load(self, key: bytes) -> bytes:
        self.keys.append(key)
        return b""


def grow(runs: list[bytes]) -> Growth:
    """What the last of some packed runs of objects adds to the lattice of those before it."""
    older = _Older()
    context, diagram = Runs(runs[:-1]).context(), Diagram(older.load)
    for description in Runs(runs[-1:]).descriptions():
        diagram.insert(Delta(context, description))
        context.add(context.capacity(), description)
    records = diagram.records
    extended = _take(records, older.keys)
    created = _take(records, list(records))
    return Growth(created, extended, diagram.concepts, diagram.edges, diagram.leaves)


def _take(records: dict[bytes, bytes], keys: list[bytes]) -> bytes:
    """Sorted, so that the writer has only to merge."""
    keys.sort()
    packed: bytes = msgpack.packb([keys, [records.pop(key) for key in keys]])
    return packed


def absorb(diagram: Diagram, growth: Growth) -> None:
    """The diagram must be that of the earlier runs."""
    keys, covers = msgpack.unpackb(growth.extended)
    for key, new in zip(keys, covers, strict=True):
        diagram.add_covers(key, new)
    keys, covers = msgpack.unpackb(growth.created)
    diagram.records.update(zip(keys, covers, strict=True))
    diagram.concepts += growth.concepts
    diagram.edges += growth.edges
    diagram.leaves += growth.leaves
