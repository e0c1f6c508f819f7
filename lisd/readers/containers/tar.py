"""A tar archive. Links, devices and sparse files are passed over."""

import tarfile
import time
from collections.abc import Iterator
from typing import BinaryIO

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.container import Container, Key, Member, member_path, real_day
from lisd.readers.limits import Allowance


def open_container(file: BinaryIO) -> Container:
    return _Tar(file)


class _Tar(Container):
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def members(self, allowance: Allowance) -> Iterator[Member]:
        try:
            with tarfile.TarFile(fileobj=self._file, encoding="utf-8", errors="replace") as archive:
                for entry in archive:
                    allowance.spend(entry.size, members=not entry.isdir())
                    name = member_path(entry.name)
                    if name and entry.isreg() and not entry.issparse():
                        day = real_day(*time.localtime(min(max(entry.mtime, 0), 2**32))[:3])
                        yield Member(
                            name, entry.size, (entry.offset_data, entry.size), modified=day
                        )
        except (tarfile.TarError, ValueError) as error:
            raise UnreadableError("damaged (not a whole archive)", Cause.DAMAGED) from error

    def load(self, key: Key) -> bytes:
        start, size = key
        self._file.seek(start)
        return self._file.read(size)
