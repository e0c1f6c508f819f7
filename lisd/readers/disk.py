"""Opening a user's file for reading, whatever it turns out to be."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from xxhash import xxh3_128

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.limits import MIB

READ_ONLY = os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY
_CAUSES = {
    errno.EACCES: Cause.DENIED,
    errno.EPERM: Cause.DENIED,
    errno.ENOENT: Cause.CHANGED,
    errno.ENOTDIR: Cause.CHANGED,
    errno.ELOOP: Cause.LINK,
}


class DiskFile(io.RawIOBase):
    """A file that outlives its descriptor.

    A container stays open from one member to the next, but must not keep a drive from being
    unmounted in between. So each reading lends it a new descriptor of the same file.
    """

    def __init__(self, descriptor: int, status: os.stat_result) -> None:
        self.descriptor = descriptor
        self.size = status.st_size
        self.version = status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns
        self._position = 0

    @property
    def stream(self) -> BinaryIO:
        return cast(BinaryIO, self)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self.size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        """Nothing past the size that it had when it was opened, however fast a log grows."""
        left = max(0, self.size - self._position)
        try:
            data = os.pread(self.descriptor, left if size < 0 else min(size, left), self._position)
        except OSError as error:  # or a library would take it for damage
            raise _unreadable(error) from error
        self._position += len(data)
        return data

    def digest(self) -> bytes:
        whole = xxh3_128()
        self.seek(0)
        while block := self.read(MIB):
            whole.update(block)
        return whole.digest()


@contextmanager
def opened(path: bytes) -> Iterator[DiskFile]:
    try:
        descriptor = os.open(path, READ_ONLY)
    except OSError as error:
        raise _unreadable(error) from error
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("not a regular file", Cause.NOT_A_DOCUMENT)
        yield DiskFile(descriptor, status)
    finally:
        os.close(descriptor)


def _unreadable(error: OSError) -> UnreadableError:
    return UnreadableError(str(error.strerror).lower(), _CAUSES.get(error.errno or 0, Cause.IO))
