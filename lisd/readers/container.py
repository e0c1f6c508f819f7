"""What the module of a container provides."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from xxhash import xxh3_128_digest

from lisd.readers.limits import MAX_MEMBER, Allowance, check_size

Key = tuple[int, ...]
"""Where a member lies, in terms that only its container understands."""

_CLUTTER = {"__MACOSX", "node_modules", "__pycache__", "Thumbs.db", "desktop.ini"}


class Member(NamedTuple):
    name: str  # a file's path, or a message's Message-ID
    size: int
    key: Key
    digest: bytes = b""  # only a message is listed with one; a file's is that of its bytes
    tags: tuple[str, ...] = ()
    modified: datetime.date | None = None

    @property
    def is_message(self) -> bool:
        return bool(self.digest)


class Container(ABC):
    """Loading members in the order of their listing takes linear time in all.

    Both methods raise only UnreadableError.
    """

    @abstractmethod
    def members(self, allowance: Allowance) -> Iterator[Member]:
        """An archive spends the allowance on each member before it unpacks or passes it."""

    @abstractmethod
    def load(self, key: Key) -> bytes: ...

    def bytes_of(self, key: Key, size: int) -> bytes:
        check_size(size, MAX_MEMBER)
        return self.load(key)

    def digest(self, data: bytes) -> bytes:
        """The digest that a member with these bytes is listed with."""
        return xxh3_128_digest(data)

    def as_saved(self, data: bytes) -> bytes:
        """Those bytes without what storing them here has added."""
        return data


def real_day(year: int, month: int, day: int) -> datetime.date | None:
    """Programs write 1970 or 1980 for "no date"."""
    try:
        return datetime.date(year, month, day) if year > 1980 else None
    except ValueError:
        return None


def member_path(stored: str) -> str:
    """Relative, with slashes. Empty for a hidden file and for what a system keeps for itself."""
    names = [name for name in stored.replace("\\", "/").split("/") if name not in ("", ".", "..")]
    is_clutter = any(name.startswith((".", "~$")) or name in _CLUTTER for name in names)
    return "" if is_clutter else "/".join(names).replace("\0", "")
