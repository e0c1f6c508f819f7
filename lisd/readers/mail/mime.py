"""The bodies and attachments of a MIME message, out of whatever wraps them."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.policy import Compat32
from typing import NamedTuple, cast

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.decoding import decode
from lisd.readers.limits import MAX_DEPTH
from lisd.readers.mail.headers import decoded

_HEAD = re.compile(rb"(?:(?:From |[!-9;-~]+[ \t]*:|[ \t]).*(?:\n|\Z))*+(?:\r?\n)?")
_HEADER = re.compile(r"^([!-9;-~]+)[ \t]*:[ \t]*(.*(?:\n[ \t].*)*+)", re.MULTILINE)
_REST_OF_DELIMITER = re.compile(rb"(--)?[ \t\r]*(?:\n|\Z)")
_WITH_PARAMETERS = ("content-type", "content-disposition")
_MOST_LEVELS = 50  # of multiparts
_TNEF_START = b"\x78\x9f\x3e\x22"
_BODIES = ("text/plain", "text/html", "text/rtf", "text/enriched", "message/delivery-status")
_NOT_IN_NAMES = r"[\\/\0]"


class Body(NamedTuple):
    part: Message
    data: bytes


class Attachment(NamedTuple):
    name: str
    data: bytes
    is_inline: bool  # a picture within the body, such as a logo


class _AsWritten(Compat32):
    """Leaves headers unparsed. The default policy is far slower and raises on odd ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


_POLICY = _AsWritten()


class Entity(NamedTuple):
    """A message, or one part of it."""

    headers: Message
    body: bytes  # still encoded


def parsed(data: bytes) -> Entity:
    """`email`'s parser takes a Python step for every line, which triples the time for a message.

    It also overlooks the transfer encoding of an attached message.
    """
    head = _HEAD.match(data)
    assert head  # it may be empty
    headers = Message(_POLICY)
    for name, value in _HEADER.findall(head[0].decode("ascii", "surrogateescape")):
        if "*" in value and name.lower() in _WITH_PARAMETERS and not _is_decodable(value):
            value = re.sub(r"\*(?:\d+\*?)?=", "=", value)
        headers.set_raw(name, value.rstrip())
    return Entity(headers, data[head.end() :])


def _is_decodable(value: str) -> bool:
    """`email` raises on odd parameters in RFC 2231's form, such as name*=utf-8''a."""
    probe = Message(_POLICY)
    probe.set_raw("Content-Type", value)
    probe.set_raw("Content-Disposition", value)
    try:
        probe.get_filename(), probe.get_content_charset(), probe.get_boundary()
    except (TypeError, ValueError):
        return False
    return True


def _leaves(entity: Entity, depth: int = 0) -> Iterator[tuple[Message, str, bytes]]:
    """The headers, the media type and the decoded bytes of each part that has no parts."""
    headers, body = entity
    kind = headers.get_content_type()
    boundary = headers.get_boundary() if kind.startswith("multipart/") else None
    parts = _between(boundary.encode("utf-8", "surrogateescape"), body) if boundary else []
    if not parts:
        if "Content-Transfer-Encoding" in headers:
            headers.set_payload(body.decode("ascii", "surrogateescape"))
            body = cast(bytes, headers.get_payload(decode=True))
        yield headers, kind, body
    elif depth > _MOST_LEVELS:
        raise UnreadableError("nested too deeply", Cause.TOO_LARGE)
    for part in map(parsed, parts):
        if kind == "multipart/digest":
            part.headers.set_default_type("message/rfc822")
        yield from _leaves(part, depth + 1)


def _between(boundary: bytes, body: bytes) -> list[bytes]:
    """What follows each delimiter but the closing one, which a message that is cut short lacks."""
    parts: list[list[bytes]] = []
    delimiter = b"\n--" + boundary
    for piece in (b"\n" + body).split(delimiter)[1:]:
        rest = _REST_OF_DELIMITER.match(piece)
        if rest is None:  # a longer boundary that begins with this one
            if parts:
                parts[-1].append(piece)
        elif rest[1]:
            break
        else:
            parts.append([piece[rest.end() :]])
    return [delimiter.join(part).removesuffix(b"\r") for part in parts]


def pieces(message: Entity, depth: int = 0) -> Iterator[Body | Attachment]:
    for part, kind, data in _leaves(message):
        if kind.endswith(("-signature", "/pgp-encrypted")):
            continue
        name = decoded(part.get_filename(""), part)
        if depth < MAX_DEPTH and (wrapped := _unwrapped(kind, data)):
            yield from pieces(parsed(wrapped), depth + 1)
        # A multipart that has bytes is one whose boundary is wrong.
        elif kind.startswith("multipart/") or (kind in _BODIES and not name):
            yield Body(part, data)
        else:
            is_inline = kind.startswith("image/") and "Content-ID" in part
            is_inline = is_inline and part.get_content_disposition() != "attachment"
            yield Attachment(name or _made_up_name(kind, data), _in_unicode(part, data), is_inline)


def _unwrapped(kind: str, data: bytes) -> bytes:
    """The MIME message in a winmail.dat or under an opaque signature; else nothing."""
    with suppress(UnreadableError):  # it then remains an attachment, found by its name
        if data.startswith(_TNEF_START):
            from lisd.readers.mail.winmail import as_message

            return as_message(data)
        if kind.endswith("pkcs7-mime"):
            from lisd.readers.mail.signed import signed_content

            return signed_content(data)
    return b""


def _made_up_name(kind: str, data: bytes) -> str:
    if kind.startswith("message/"):
        subject = re.search(rb"(?im)^subject:(.*(?:\n[ \t].*)*)", data[: 1 << 16])
        name = decoded(subject[1].decode("ascii", "surrogateescape")) if subject else ""
        return f"{re.sub(_NOT_IN_NAMES, ' ', name) or 'message'}.eml"
    return "unnamed" + (mimetypes.guess_extension(kind) or "")


def _in_unicode(part: Message, data: bytes) -> bytes:
    """The encoding that the message declares for a text is lost once that is read as a file."""
    charset = part.get_content_charset()
    if charset and part.get_content_maintype() == "text" and not data.isascii():
        with suppress(UnreadableError):
            return decode(data, charset).encode("utf-8-sig")
    return data
