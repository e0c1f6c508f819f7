"""Flat arrays of numbers, indexed by word, term or document, for compiled code to read."""

from array import array

from librt.vecs import extend, vec
from mypy_extensions import i32

from lisd.store.table import Table, number_key

_BLOCK = 1020  # numbers per record, which then fills one page
_BLOCK_BYTES = 4 * _BLOCK


class Numbers:
    """Loading is one memory copy, and saving writes only the blocks that differ."""

    def __init__(self, table: Table, name: str) -> None:
        self._prefix = name.encode() + b"\0"
        self._saved = b"".join(block for _, block in table.scan(self._prefix))
        self.values = vec[i32](array("i", self._saved))

    def reserve(self, size: int) -> None:
        """Make room, filled with zeros, for indexes below `size`."""
        if (missing := size - len(self.values)) > 0:
            blocks = -(-missing // _BLOCK)
            self.values = extend(self.values, array("i", bytes(blocks * _BLOCK_BYTES)))

    def save(self, table: Table) -> None:
        data = bytes(memoryview(self.values))
        if data != self._saved:
            for number, start in enumerate(range(0, len(data), _BLOCK_BYTES)):
                block = data[start : start + _BLOCK_BYTES]
                if not self._saved.startswith(block, start):
                    table.put(self._prefix + number_key(number), block)
            self._saved = data
