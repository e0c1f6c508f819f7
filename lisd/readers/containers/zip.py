"""A ZIP archive."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO
from zipfile import ZipFile, ZipInfo

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.container import Container, Key, Member, member_path, real_day
from lisd.readers.limits import Allowance
from lisd.readers.packing import BAD_ZIP, ENCRYPTED

_NAMED_IN_UTF8 = 1 << 11  # a bit of an entry's flags
_PROGRAMS = {"aar", "apk", "egg", "ipa", "jar", "nupkg", "vsix", "war", "whl", "xpi"}


def claims(head: bytes, file: BinaryIO, extension: str) -> bool:
    if extension in _PROGRAMS:
        raise UnreadableError("not a document (a packed program)", Cause.NOT_A_DOCUMENT)
    return True


def open_container(file: BinaryIO) -> Container:
    with _as_reasons():
        return _Zip(ZipFile(file))


class _Zip(Container):
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]

    def members(self, allowance: Allowance) -> Iterator[Member]:
        # zipfile never gives more than the declared size, so this refuses a bomb unopened.
        allowance.spend(sum(entry.file_size for entry in self._entries), len(self._entries))
        for index, entry in enumerate(self._entries):
            if name := member_path(_name(entry)):
                yield Member(
                    name, entry.file_size, (index,), modified=real_day(*entry.date_time[:3])
                )

    def load(self, key: Key) -> bytes:
        if key[0] >= len(self._entries):
            raise UnreadableError("no longer in the archive", Cause.CHANGED)
        entry = self._entries[key[0]]
        if entry.flag_bits & ENCRYPTED:
            raise UnreadableError("needs a password", Cause.LOCKED)
        with _as_reasons(), self._archive.open(entry) as member:
            return member.read(entry.file_size + 1)  # with no size, zipfile unpacks before it cuts


def _name(entry: ZipInfo) -> str:
    """macOS and Info-ZIP write UTF-8 without saying so, which zipfile takes for code page 437."""
    if not entry.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


@contextmanager
def _as_reasons() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise UnreadableError("packed by an unsupported method", Cause.NOT_A_DOCUMENT) from error
    except BAD_ZIP as error:
        raise UnreadableError("damaged (not a whole archive)", Cause.DAMAGED) from error
