# mypyc: compile
"""Flat arrays of numbers, indexed by word, term or document, for compiled code to read."""

from array import array
from collections.abc import Iterable
from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from lisd.model.best import best

_BLOCK: Final = 1020  # numbers per record, which then fills one page
_BLOCK_BYTES: Final = 4 * _BLOCK


class Numbers:
    """Loading is one memory copy, and saving writes only the blocks that differ."""

    def __init__(self, saved: bytes = b"") -> None:
        self._saved = saved
        self.values = vec[i32](memoryview(saved).cast("i"))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: i64) -> int:
        return self.values[index]

    def __setitem__(self, index: i64, value: i32) -> None:
        self.values[index] = value

    def reserve(self, size: i64) -> None:
        """Make room, filled with zeros, for indexes below `size`."""
        missing = size - len(self.values)
        if missing > 0:
            blocks = (missing + _BLOCK - 1) // _BLOCK
            self.values = extend(self.values, vec[i32]([0] * (blocks * _BLOCK)))

    def changed_blocks(self) -> list[tuple[int, bytes]]:
        """By their numbers, since the last call."""
        saved = self._saved
        data = self._saved = bytes(memoryview(self.values))
        starts = range(0, 0 if data == saved else len(data), _BLOCK_BYTES)
        blocks = [(start, data[start : start + _BLOCK_BYTES]) for start in starts]
        return [(at // _BLOCK_BYTES, b) for at, b in blocks if saved[at : at + len(b)] != b]


def numbers_of(values: Iterable[int]) -> Numbers:
    return Numbers(array("i", values).tobytes())


def largest(values: vec[float], among: vec[i64], most: i64) -> list[int]:
    """The positions with the largest positive values, best first. Earlier ones win ties."""
    return [position for position in best(values, among, most) if values[position] > 0.0]
