"""Read a file by what it is. A format's library is imported when that format is first met."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType

from xxhash import xxh3_128_digest

from lisd.model.reasons import UnreadableError
from lisd.readers.containers import parts
from lisd.readers.content import Content, Part
from lisd.readers.decoding import decode
from lisd.readers.disk import READ_ONLY, opened
from lisd.readers.formats import Role
from lisd.readers.identify import identify
from lisd.readers.kinds import HEAD
from lisd.readers.original import Spare, Visit

_NOTHING: Mapping[str, str] = MappingProxyType({})


def read_file(
    path: bytes, recognised: Mapping[str, str] = _NOTHING, spare: Spare | None = None
) -> tuple[bytes, Content | list[Part]]:
    """The xxh3_128 digest of the file, with its content or, for a container, its parts.

    `recognised` has the texts that OCR gave for keys in `Content.pictures`.
    Raises UnreadableError, also for a file that cannot be opened.
    """
    return visit_file(path, Visit(recognised, spare))


def parts_by_name(path: bytes) -> dict[str, Part]:
    """Empty if the file is no container."""
    found = read_file(path)[1]
    return {part.name: part for part in found} if isinstance(found, list) else {}


def read_part(path: bytes, part: Part, recognised: Mapping[str, str] = _NOTHING) -> Content:
    """One part, even if its container has been rewritten since `read_file` listed it."""
    return visit_part(path, part, Visit(recognised))


def read_bytes(data: bytes, name: str = "", recognised: Mapping[str, str] = _NOTHING) -> Content:
    """Read what is not a file. A container gives one document here."""
    return Visit(recognised).read_bytes(data, name)


def raw_part(path: bytes, part: Part) -> bytes:
    """The member or the message itself. One from Outlook is given as an ordinary .eml file."""
    with opened(path) as file:
        return parts.bytes_of(file, os.fsdecode(path), part)


def visit_file(path: bytes, visit: Visit) -> tuple[bytes, Content | list[Part]]:
    with opened(path) as file:
        identified = identify(file.stream, os.fsdecode(path))
        if identified.format.role is Role.CONTAINER:
            found = parts.parts_of(identified)
            return file.digest(), found
        data = identified.load()
        digest = xxh3_128_digest(data) if identified.file is file.stream else file.digest()
    return digest, visit.read(identified, data)


def visit_part(path: bytes, part: Part, visit: Visit) -> Content:
    route = parts.route_of(part)
    content = visit.read_bytes(raw_part(path, part), part.file_name or "message.eml", len(route))
    if route[-1].is_message and content.tags:
        return replace(content, tags=())  # they change while the digest stays: see `Part.tags`
    if route[-1].modified and not content.date:
        return replace(content, date=route[-1].modified, date_source="archive")
    return content


def read_ahead(path: bytes) -> None:
    """Have the disk fetch a file's start. It serves many such requests faster than one by one."""
    if sys.platform == "linux":
        with suppress(OSError):
            descriptor = os.open(path, READ_ONLY)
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
