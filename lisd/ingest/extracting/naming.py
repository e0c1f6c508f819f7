"""What a document takes from its file's name, and so loses when that changes."""

import os

from lisd.ingest.extracting.analysis import file_name
from lisd.readers.dating import with_name

_NOTES = (
    "md",
    "org",
    "rst",
    "adoc",
    "ipynb",
)  # their applications show the file's name as the title


def searched_name(path: bytes, member: str) -> str:
    """A member of an archive is found by its own name and by the archive's."""
    return f"{file_name(path)} {member}" if member else file_name(path)


def implied_title(path: bytes, member: str, kind: str) -> str:
    """For a document that has no title of its own."""
    if kind not in _NOTES:
        return ""
    name = member or file_name(path).encode(errors="surrogateescape").decode(errors="replace")
    return os.path.splitext(name)[0]


def is_read_alike(one: bytes, other: bytes) -> bool:
    """Whether the same content gives the same document under either name."""
    return _extension(one) == _extension(other) and _date(one) == _date(other)


def _date(path: bytes) -> object:
    return with_name(None, "", file_name(path))


def _extension(path: bytes) -> bytes:
    """Maildir keeps flags after a colon, and they say nothing of the format."""
    return os.path.splitext(path.partition(b":2,")[0])[1].lower()
