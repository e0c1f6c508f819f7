"""Read a file by what it is. A format's library is imported when that format is first met."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from xxhash import xxh3_128_digest

from lisd.model.reasons import UnreadableError
from lisd.readers.content import Content, Part
from lisd.readers.decoding import decode
from lisd.readers.kinds import HEAD, container_of, extension_of
from lisd.readers.limits import MAX_FILE, MAX_MESSAGE, MAX_TEXT, check_size
from lisd.readers.written import as_text, read_text

_LIMITS = {None: MAX_TEXT, "mail": MAX_MESSAGE}
_READ_ONLY = os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY


def read_file(path: bytes) -> tuple[bytes, Content | list[Part]]:
    """The xxh3_128 digest of the file, with its content or, for a mailbox, its messages.

    Raises UnreadableError, also for a file that cannot be opened.
    """
    extension = extension_of(os.fsdecode(path))
    with _opened(path) as (descriptor, size):
        data = os.read(descriptor, HEAD)
        container = container_of(data, extension)
        if container == "mbox" or (extension == "mbox" and not data):
            from lisd.readers.containers.mailbox import scan

            return scan(descriptor)
        if len(data) != size:
            if container is None:
                as_text(data)  # refuses a video before it is loaded
            check_size(size, _LIMITS.get(container, MAX_FILE))
            with open(descriptor, "rb", buffering=0, closefd=False) as whole:
                whole.seek(0)
                data = whole.readall()
    return xxh3_128_digest(data), _read(data, container, extension)


def read_part(path: bytes, span: Part) -> Content:
    """One message of a mailbox, even if the mailbox has been rewritten since it was scanned."""
    from lisd.readers.containers.mailbox import message_at

    check_size(span.size, MAX_MESSAGE)
    with _opened(path) as (descriptor, _):
        data = message_at(descriptor, span)
    return _read(data, "mail", "")


def read_bytes(data: bytes, name: str = "") -> Content:
    """Read what is not a file, such as an attachment. A mailbox gives one document here."""
    extension = extension_of(name)
    container = container_of(data, extension)
    check_size(len(data), _LIMITS.get(container, MAX_FILE))
    return _read(data, container, extension)


def read_ahead(path: bytes) -> None:
    """Have the disk fetch a file's start. It serves many such requests faster than one by one."""
    if sys.platform == "linux":
        with suppress(OSError):
            descriptor = os.open(path, _READ_ONLY)
            try:
                os.posix_fadvise(descriptor, 0, HEAD, os.POSIX_FADV_WILLNEED)
            finally:
                os.close(descriptor)


def attribute_tags(path: bytes) -> tuple[str, ...]:
    """The tags that a file manager keeps in the attribute user.xdg.tags."""
    if sys.platform != "linux":
        return ()
    try:
        value = decode(os.getxattr(path, "user.xdg.tags").rstrip(b"\0"))
    except (OSError, UnreadableError):
        return ()
    return tuple(dict.fromkeys(filter(None, map(str.strip, value.split(",")))))


def _read(data: bytes, container: str | None, extension: str) -> Content:
    if container is None:
        content = read_text(data, extension)
    elif container == "pdf":
        from lisd.readers.pdf import read_pdf

        content = read_pdf(data)
    elif container == "zip":
        from lisd.readers.office.package import read_package

        content = read_package(data, extension)
    elif container in ("ole", "rtf"):
        from lisd.readers.office.converted import read_ole, read_rtf

        content = read_ole(data) if container == "ole" else read_rtf(data)
    else:
        from lisd.readers.containers.mailbox import split
        from lisd.readers.mail.message import read_mail

        messages = split(data) if container == "mbox" else [data]
        read = [read_mail(message, read_bytes) for message in messages]
        content = replace(read[0], text="\n".join(message.text for message in read))
    check_size(len(content.text), MAX_TEXT, "of text")
    return content


@contextmanager
def _opened(path: bytes) -> Iterator[tuple[int, int]]:
    """A regular file's descriptor and size. Any OSError in the block becomes UnreadableError."""
    try:
        descriptor = os.open(path, _READ_ONLY)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("not a regular file")
            yield descriptor, status.st_size
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UnreadableError(str(error.strerror).lower()) from error
