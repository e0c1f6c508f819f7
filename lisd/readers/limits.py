"""Sizes past which a file is refused. Time and memory are limited by lisd.workers."""

from lisd.model.reasons import Cause, UnreadableError

MIB = 1 << 20
MAX_FILE = 1024 * MIB  # a PDF or an office file, which is mostly pictures; a mailbox has no limit
MAX_TEXT = 100 * MIB  # a text file, or the characters from any one document
MAX_MEMBER = 256 * MIB  # a message, or a file in an archive: each is held in memory
MAX_UNPACKED = 2048 * MIB  # all that is unpacked from one file
MAX_MEMBERS = 10_000  # of an archive; more are a source tree or a backup, and would swamp a library
MAX_DEPTH = 5  # archives and attachments around a document


def check_size(size: int, limit: int, of_what: str = "") -> None:
    if size > limit:
        raise UnreadableError(f"larger than {limit // MIB} MiB {of_what}".rstrip(), Cause.TOO_LARGE)


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise UnreadableError(f"nested more than {MAX_DEPTH} deep", Cause.TOO_LARGE)


class Allowance:
    """Counts what one file unpacks to, over all the archives within it."""

    def __init__(self) -> None:
        self._bytes = 0
        self._members = 0

    def spend(self, size: int, members: int = 0) -> None:
        self._bytes += size
        self._members += members
        check_size(self._bytes, MAX_UNPACKED, "unpacked")
        if self._members > MAX_MEMBERS:
            raise UnreadableError(f"holds more than {MAX_MEMBERS:,} files", Cause.TOO_LARGE)
