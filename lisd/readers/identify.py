"""Which row of the table of formats a file has, from its first bytes and its name."""

import re
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import BinaryIO, NamedTuple

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.container import Container
from lisd.readers.disk import DiskFile
from lisd.readers.formats import FORMATS, TEXT, Format, Role
from lisd.readers.kinds import HEAD, extension_of
from lisd.readers.limits import MIB, check_depth, check_size
from lisd.readers.written import as_text

_BLOCK = 64 * MIB
_ANY_START = re.compile(b"|".join(row.start for row in FORMATS))
_EXTENSIONS = {row.extension for row in FORMATS if row.extension}
_COMPRESSED_NAME = r"(?i)\.(?:gz|bz2|xz|zst)$"


class Identified(NamedTuple):
    format: Format
    file: BinaryIO  # unpacked, if it was compressed
    head: bytes
    extension: str

    def load(self) -> bytes:
        """The bytes of a document, unless they are too many."""
        if len(self.head) < HEAD:
            return self.head
        if self.format is TEXT:
            as_text(self.head)  # refuses a video before it is loaded
        if isinstance(self.file, DiskFile):
            check_size(self.file.size, self.format.limit)
        self.file.seek(0)
        blocks = []
        while block := self.file.read(_BLOCK):
            blocks.append(block)
            check_size(self.file.tell(), self.format.limit)
        return b"".join(blocks)


def identify(file: BinaryIO, name: str, depth: int = 0) -> Identified:
    head, extension = file.read(HEAD), extension_of(name)
    row = _row_of(head, file, extension)
    if row.role is not Role.COMPRESSION:
        return Identified(row, file, head, extension)
    check_depth(depth)
    return identify(module_of(row).unpacked(file), re.sub(_COMPRESSED_NAME, "", name), depth + 1)


def module_of(row: Format) -> ModuleType:
    return _imported(row.module)


@cache
def _imported(module: str) -> ModuleType:
    return import_module(f"lisd.readers.{module}")


def _row_of(head: bytes, file: BinaryIO, extension: str) -> Format:
    if extension in _EXTENSIONS or _ANY_START.match(head):
        for row, start in _starts():
            if (extension and extension == row.extension) or start.match(head):
                claims = getattr(module_of(row), "claims", None)
                if claims is None or claims(head, file, extension):
                    return row
    return TEXT


@cache
def _starts() -> list[tuple[Format, re.Pattern[bytes]]]:
    return [(row, re.compile(row.start)) for row in FORMATS]


def container_of(identified: Identified) -> Container:
    if identified.format.role is not Role.CONTAINER:
        raise UnreadableError("no longer a container", Cause.CHANGED)
    identified.file.seek(0)
    container: Container = module_of(identified.format).open_container(identified.file)
    return container
