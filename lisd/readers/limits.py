"""Sizes past which a file is refused. Time and memory are limited by lisd.workers."""

from lisd.model.reasons import UnreadableError

MIB = 1 << 20
MAX_FILE = 1024 * MIB  # a PDF or an office file, which is mostly pictures; a mailbox has no limit
MAX_UNPACKED = 1024 * MIB  # the parts of a ZIP package that are read
MAX_MESSAGE = 256 * MIB
MAX_TEXT = 100 * MIB  # a text file, or the characters from any one document


def check_size(size: int, limit: int, of_what: str = "") -> None:
    if size > limit:
        raise UnreadableError(f"larger than {limit // MIB} MiB {of_what}".rstrip())
