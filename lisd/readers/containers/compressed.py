"""gzip, bzip2, xz and Zstandard. A compressed file is read as the file that it unpacks to."""

import bz2
import gzip
import io
import lzma
import os
from typing import BinaryIO, cast

import zstandard

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.limits import MAX_UNPACKED, MIB, check_size
from lisd.readers.packing import BAD_STREAM


def unpacked(file: BinaryIO) -> BinaryIO:
    return cast(BinaryIO, _Unpacked(file))


class _Unpacked(io.RawIOBase):
    """Never holds more than was asked for. Seeking backwards starts from the beginning."""

    def __init__(self, packed: BinaryIO) -> None:
        self._packed = packed
        self._restart()

    def _restart(self) -> None:
        self._packed.seek(0)
        magic = self._packed.read(1)
        self._packed.seek(0)
        self._position = 0
        self._stream: io.BufferedIOBase
        if magic == b"\x1f":
            self._stream = gzip.GzipFile(fileobj=self._packed, mode="rb")
        elif magic == b"B":
            self._stream = bz2.BZ2File(self._packed)
        elif magic == b"\xfd":
            self._stream = lzma.LZMAFile(self._packed)  # noqa: SIM115 (it owns no descriptor)
        else:
            reader = zstandard.ZstdDecompressor().stream_reader(
                self._packed, read_across_frames=True, closefd=False
            )
            self._stream = io.BufferedReader(cast(io.RawIOBase, reader))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return b"".join(iter(lambda: self.read(MIB), b""))
        try:
            data = self._stream.read(size)
        except BAD_STREAM as error:
            raise UnreadableError("damaged (cannot be unpacked)", Cause.DAMAGED) from error
        self._position += len(data)
        check_size(self._position, MAX_UNPACKED, "unpacked")
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        while whence == os.SEEK_END and self.read(MIB):
            pass
        target = offset if whence == os.SEEK_SET else self._position + offset
        if target < self._position:
            self._restart()
        while self._position < target and self.read(min(MIB, target - self._position)):
            pass
        return self._position
