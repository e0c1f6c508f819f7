"""An mbox file, cut into messages as a stream. No message is parsed to find the others."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from xxhash import xxh3_128_digest

from lisd.readers.container import Container, Key, Member
from lisd.readers.formats import FIELD
from lisd.readers.limits import MAX_MEMBER, MIB, Allowance
from lisd.readers.mail.labels import labels_in

BLOCK = MIB
_OVERLAP = 1024  # longer than a separator, so that one cut by a block's end is seen whole
# Some writers leave a "From " in a body unquoted, and minutes may begin "From 9:00 to 10:30". So a
# separator has a whole date and then any header, or less and then a header that only mail has.
_DATED = (
    rb"[^\n]{0,300}?(?:\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ +\d+:\d\d [\w +-]{0,9}\d{4})"
    rb"[^\n]{0,60}\n"
)
_LOOSE = rb"(?:\S{0,300}[ \r]*|[^\n]{0,300}?\d:\d\d[^\n]{0,60})\n"
_MAIL_FIELD = (
    rb"(?i:x-[\w-]{1,60}|return-path|received|delivered-to|message-id|mime-version|path):"
    rb"|(?i:from|to):[^\n]{0,200}@|(?i:date):[^\n]{0,40}\d{4} \d\d:\d\d"
)
_SEPARATOR = rb"From (?:%b(?=>?From |%b)|%b(?=%b))" % (_DATED, FIELD, _LOOSE, _MAIL_FIELD)
_FIRST = re.compile(rb"(?:\xef\xbb\xbf)?\s*" + _SEPARATOR)
_NEXT = re.compile(rb"\n" + _SEPARATOR)
_QUOTED_FROM = re.compile(rb"\n>(>*From )")
_HEADERS_END = re.compile(rb"\n\r?\n")
_MESSAGE_ID = re.compile(rb"\n(?i:message-id):\s*<?([^\s<>]+)")
# What mail clients rewrite in place
_FLAGS = re.compile(
    rb"\n(?i:status|content-length|lines|x-(?:status|mozilla-[a-z2]+|keywords|uid|imap(?:base)?"
    rb"|evolution|gmail-labels|label)):.*(?:\n[ \t].*)*"
)
_DELETED = re.compile(rb"\nX-Mozilla-Status: \w{3}[89a-fA-F]")  # until the folder is compacted


def claims(head: bytes, file: BinaryIO, extension: str) -> bool:
    return extension != "eml" and bool(not head or _FIRST.match(head))


def open_container(file: BinaryIO) -> Container:
    return _Mailbox(file)


class _Mailbox(Container):
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def members(self, allowance: Allowance) -> Iterator[Member]:
        for start, size, message in _messages(self._file):
            headers, digest = _identify(message)
            if not _DELETED.search(headers):
                named = _MESSAGE_ID.search(headers)
                name = named[1].decode(errors="replace") if named else digest.hex()
                yield Member(name, size, (start, size), digest, labels_in(headers))

    def load(self, key: Key) -> bytes:
        start, size = key
        self._file.seek(start)
        return self._file.read(size)

    def digest(self, data: bytes) -> bytes:
        return _identify(data)[1]

    def as_saved(self, data: bytes) -> bytes:
        return _QUOTED_FROM.sub(rb"\n\1", data)


def _messages(file: BinaryIO) -> Iterator[tuple[int, int, bytes]]:
    """Each message's start, size and bytes. Of one too large to read, the first MiB names it."""
    file.seek(0)
    held = bytearray(file.read(max(BLOCK, _OVERLAP)))
    position = len(held)  # in the file, of the end of `held`
    first = _FIRST.match(held)
    if not first:
        return
    start = first.end()
    del held[:start]
    searched = 0
    while True:
        while found := _NEXT.search(held, searched):
            base = position - len(held)
            yield _message(start, base + found.start(), held[: found.start()])
            start, searched = base + found.end(), 0
            del held[: found.end()]
        if len(held) > MAX_MEMBER + _OVERLAP:
            del held[MIB:-_OVERLAP]
        searched = max(0, len(held) - _OVERLAP)
        file.seek(position)  # a member may have been loaded meanwhile
        if not (block := file.read(BLOCK)):
            yield _message(start, position, held)
            return
        held += block
        position += len(block)


def _message(start: int, end: int, held: bytearray) -> tuple[int, int, bytes]:
    return start, end - start, bytes(held if end - start <= MAX_MEMBER else held[:MIB])


def _identify(message: bytes) -> tuple[bytes, bytes]:
    """The headers, each after a line feed, and a digest of what a person wrote."""
    message = message.rstrip(b"\r\n")  # appending to the mailbox adds a blank line
    end = found.start() if (found := _HEADERS_END.search(message)) else len(message)
    headers = b"\n" + message[:end]
    body = xxh3_128_digest(memoryview(message)[end:])
    return headers, xxh3_128_digest(_FLAGS.sub(b"", headers).rstrip(b"\r") + body)
