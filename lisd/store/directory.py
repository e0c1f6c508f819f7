# mypyc: compile
"""Finding the keys that contain something, which their order is no help with."""

from collections.abc import Iterable
from typing import Final, final

from mypy_extensions import i64

_BETWEEN: Final = 0xFF  # UTF-8 never has this byte


@final
class Directory:
    """Keys of text as one string, in which a search takes no loop over them."""

    def __init__(self, keys: Iterable[bytes]) -> None:
        self._joined = bytes([_BETWEEN]).join([b"", *keys, b""])

    def count(self, piece: bytes) -> int:
        return self._joined.count(piece)

    def having(self, piece: bytes) -> list[bytes]:
        """In their order."""
        joined, found = self._joined, []
        start: i64 = joined.find(piece, 1)
        while 0 < start < len(joined):
            end = start
            while joined[start - 1] != _BETWEEN:
                start -= 1
            while joined[end] != _BETWEEN:
                end += 1
            found.append(joined[start:end])
            start = joined.find(piece, end + 1)
        return found
