# mypyc: compile
"""Finding the keys that contain something, which their order is no help with."""

from collections.abc import Iterable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

_BETWEEN: Final = 0xFF  # UTF-8 never has this byte


@final
class Directory:
    """Keys of text as one string, in which a search takes no loop over them."""

    def __init__(self, keys: Iterable[bytes]) -> None:
        joined, starts = bytes([_BETWEEN]).join([b"", *keys, b""]), vec[i32]()
        for position in range(i64(len(joined))):
            if joined[position] == _BETWEEN:
                starts = append(starts, i32(position + 1))
        self._joined = joined
        self._starts = starts  # and that of a key after the last

    def __len__(self) -> int:
        return len(self._starts) - 1

    def key(self, number: i64) -> bytes:
        return self._joined[self._starts[number] : self._starts[number + 1] - 1]

    def count(self, piece: bytes) -> int:
        return self._joined.count(piece)

    def having(self, piece: bytes, before: i64 = _BETWEEN) -> vec[i64]:
        """The numbers of the keys in which the piece starts before their first such byte."""
        joined, starts, found = self._joined, self._starts, vec[i64]()
        number: i64 = 0
        while number + 1 < len(starts):
            position: i64 = joined.find(piece, int(starts[number]))
            if position < 0:
                break
            while i64(starts[number + 1]) <= position:
                number += 1
            passed = i64(starts[number])
            while passed < position and i64(joined[passed]) != before:
                passed += 1
            if passed == position:
                found = append(found, number)
            number += 1
        return found
