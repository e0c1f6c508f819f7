"""The bodies and attachments of a MIME message, out of whatever wraps them."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.message import Message
from email.policy import Compat32
from typing import NamedTuple

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.decoding import decode
from lisd.readers.limits import MAX_DEPTH
from lisd.readers.mail.headers import decoded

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


class _Entity(Message):
    """Keeps an attached message as bytes. The parser would overlook their transfer encoding."""

    def get_content_maintype(self) -> str:
        kind = super().get_content_maintype()
        return "application" if kind == "message" else kind


_POLICY = _AsWritten()


def parsed(data: bytes) -> Message:
    try:
        return message_from_bytes(data, _Entity, policy=_POLICY)
    except RecursionError as error:
        raise UnreadableError("nested too deeply", Cause.TOO_LARGE) from error


def pieces(message: Message, depth: int = 0) -> Iterator[Body | Attachment]:
    for part in message.walk():
        data = part.get_payload(decode=True)
        kind = part.get_content_type()
        if not isinstance(data, bytes) or kind.endswith(("-signature", "/pgp-encrypted")):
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
            from lisd.readers.mail.tnef import as_message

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
