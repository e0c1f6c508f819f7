# mypyc: compile
"""The stored lattice, as queries read it."""

from collections.abc import Sequence

from pyroaring import BitMap

from lisd.model.errors import DamagedStoreError
from lisd.store.lattice import Intent
from lisd.store.snapshot import Snapshot


class StoredLattice:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._extents: dict[int, BitMap] = snapshot.cached("attribute extents", dict)

    def extent(self, attribute: int) -> BitMap:
        """The documents that an attribute describes. The bitmap is shared: leave it be."""
        extent = self._extents.get(attribute)
        if extent is None:
            extent = self._extents[attribute] = self._snapshot.lattice.column(attribute)
        return extent

    def upper_covers(self, intent: Sequence[int]) -> list[Intent]:
        """Of a concept that has documents. The store must have every such one."""
        covers = self._snapshot.lattice.upper_covers(intent)
        if covers is None:
            raise DamagedStoreError(
                "the stored lattice lacks a concept that its documents share. "
                "Run `lisd check` to see the damage, and `lisd rebuild` to mend it."
            )
        return covers
