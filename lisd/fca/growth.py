# mypyc: compile
"""The deltas of a run of objects, as a task that needs no lattice and no other task's result.

A delta depends only on the objects before it. So any process that is sent their descriptions can
find the deltas, and apply them to a diagram of its own, in which older concepts have no covers.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import msgpack

from lisd.fca.delta import Delta
from lisd.fca.diagram import Diagram
from lisd.fca.incidence import Incidence


class Growth(NamedTuple):
    """The records are packed, since a writer may hold millions before their turn comes."""

    created: bytes
    extended: bytes  # older concepts, with just their new covers
    concepts: int
    edges: int
    leaves: int


def pack_run(descriptions: Sequence[Sequence[int]]) -> bytes:
    packed: bytes = msgpack.packb(descriptions)
    return packed


def grow(runs: list[bytes]) -> Growth:
    """What the last run of objects adds to the lattice of those before it."""
    older: list[bytes] = []

    def load(key: bytes) -> bytes:
        older.append(key)
        return b""

    context, diagram = Incidence(), Diagram(load)
    for number, run in enumerate(runs, 1):
        descriptions: list[list[int]] = msgpack.unpackb(run)
        for description in descriptions:
            if number == len(runs):
                diagram.insert(Delta(context, description))
            context.add(context.capacity(), description)
    records = diagram.records
    extended = [(key, records.pop(key)) for key in sorted(older)]
    created = sorted(records.items(), key=itemgetter(0))  # the writer then only merges
    return Growth(
        msgpack.packb(created),
        msgpack.packb(extended),
        diagram.concepts,
        diagram.edges,
        diagram.leaves,
    )


def absorb(diagram: Diagram, growth: Growth) -> None:
    """The diagram must be that of the earlier runs."""
    for key, covers in msgpack.unpackb(growth.extended, use_list=False):
        diagram.add_covers(key, covers)
    diagram.records.update(msgpack.unpackb(growth.created, use_list=False))
    diagram.concepts += growth.concepts
    diagram.edges += growth.edges
    diagram.leaves += growth.leaves
