"""An mbox file, cut into messages as a stream. No message is parsed to find the others."""

import os
import re
from collections.abc import Iterator
from typing import cast

from xxhash import xxh3_128, xxh3_128_digest

from lisd.model.reasons import UnreadableError
from lisd.readers.content import Part
from lisd.readers.kinds import MAILBOX_SEPARATOR
from lisd.readers.limits import MAX_MESSAGE, MIB

BLOCK = MIB
_OVERLAP = 1024  # longer than a separator, so that one cut by a block's end is seen whole
_FIRST = re.compile(MAILBOX_SEPARATOR)
_NEXT = re.compile(rb"\n(" + MAILBOX_SEPARATOR + rb")")
_HEADERS_END = re.compile(rb"\n\r?\n")
_MESSAGE_ID = re.compile(rb"\n(?i:message-id):\s*<?([^\s<>]+)")
# What mail clients rewrite in place
_FLAGS = re.compile(
    rb"\n(?i:status|content-length|lines|x-(?:status|mozilla-[a-z2]+|keywords|uid|imap(?:base)?"
    rb"|evolution|gmail-labels|label)):.*(?:\n[ \t].*)*"
)
_DELETED = re.compile(
    rb"\nX-Mozilla-Status: \w{3}[89a-fA-F]"
)  # stays until the folder is compacted

_rescanned: dict[tuple[int, int, int], dict[bytes, Part]] = {}


def scan(descriptor: int) -> tuple[bytes, list[Part]]:
    """The digest of the file, and its messages."""
    whole = xxh3_128()
    spans: dict[str, Part] = {}
    for start, end in _extents(descriptor, whole):
        # Of a message too large to read, the start is enough to name it.
        length = end - start
        headers, digest = _identify(
            os.pread(descriptor, length if length <= MAX_MESSAGE else MIB, start)
        )
        if _DELETED.search(headers):
            continue
        named = _MESSAGE_ID.search(headers)
        part = named[1].decode(errors="replace") if named else digest.hex()
        if part in spans:
            part = f"{part}~{digest.hex()[:12]}"
        if part in spans:  # a third copy, byte for byte
            part = f"{part}~{len(spans)}"
        spans[part] = Part(part, digest, length, start)
    return whole.digest(), list(spans.values())


def message_at(descriptor: int, span: Part) -> bytes:
    """The message with the span's digest, which a mail client may have moved since the scan."""
    data = os.pread(descriptor, span.size, cast(int, span.locator))
    if _identify(data)[1] != span.digest:
        status = os.fstat(descriptor)
        version = status.st_ino, status.st_size, status.st_mtime_ns
        if version not in _rescanned:  # once, and not for each of the messages that moved
            _rescanned.clear()
            _rescanned[version] = {moved.digest: moved for moved in scan(descriptor)[1]}
        moved = _rescanned[version].get(span.digest)
        if moved is None:
            raise UnreadableError("no longer in the mailbox")
        data = os.pread(descriptor, moved.size, cast(int, moved.locator))
    return data.replace(b"\n>From ", b"\nFrom ")


def split(data: bytes) -> list[bytes]:
    """The messages of a mailbox that is already in memory."""
    return _NEXT.split(b"\n" + data.removeprefix(b"\xef\xbb\xbf").lstrip())[2::2]


def _extents(descriptor: int, whole: xxh3_128) -> Iterator[tuple[int, int]]:
    """Where each message starts and ends, without its separator. Feeds the file to `whole`."""
    start = None
    position = 0
    tail = b""
    while block := os.pread(descriptor, BLOCK, position):
        whole.update(block)
        if position == 0 and (first := _FIRST.search(block)):
            start = first.end()
        window, base = tail + block, position - len(tail)
        for found in _NEXT.finditer(window):
            if start is not None and base + found.start() >= start:
                yield start, base + found.start()
                start = base + found.end()
        position += len(block)
        tail = window[-_OVERLAP:]
    if start is not None:
        yield start, position


def _identify(message: bytes) -> tuple[bytes, bytes]:
    """The headers, each after a line feed, and a digest of what a person wrote."""
    message = message.rstrip(b"\r\n")  # appending to the mailbox adds a blank line
    end = found.start() if (found := _HEADERS_END.search(message)) else len(message)
    headers = b"\n" + message[:end]
    body = xxh3_128_digest(memoryview(message)[end:])
    return headers, xxh3_128_digest(_FLAGS.sub(b"", headers).rstrip(b"\r") + body)
