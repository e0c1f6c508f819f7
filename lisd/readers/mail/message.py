"""One mail message: its headers, its body and the text of its attachments."""

import codecs
import datetime
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import parsedate_tz

from lisd.model.reasons import UnreadableError
from lisd.readers.content import Content
from lisd.readers.decoding import decode
from lisd.readers.metadata import first_line, parse_date
from lisd.readers.written.plain import without_codes

Reader = Callable[[bytes, str], Content]

_SHOWN_HEADERS = ("Subject", "From", "To", "Cc", "Bcc", "Reply-To", "Newsgroups", "Keywords")
_ENCODED_WORD = r"=\?[\w.:*-]+\?[bq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?: ?{_ENCODED_WORD})*", re.ASCII | re.IGNORECASE)
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class _AsWritten(Compat32):
    """Leaves headers unparsed. The default policy is far slower and raises on odd ones."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


def read_mail(data: bytes, read_attachment: Reader) -> Content:
    if data.startswith(_WIDE):
        data = decode(data).encode()
    try:
        message = message_from_bytes(
            data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=_AsWritten()
        )
    except RecursionError as error:
        raise UnreadableError("nested too deeply") from error
    body = "\n".join(_texts(message, read_attachment))
    title = _header(message, "Subject") or first_line(body)
    author = _sender(_header(message, "From"))
    return Content(f"{_headers(message)}\n\n{body}", "mail", title, author, _date(message))


def _texts(message: Message, read_attachment: Reader) -> Iterator[str]:
    previous = ""
    for part in message.walk():
        if part is not message and ("From" in part or "Subject" in part):  # a forwarded message
            yield _headers(part)
        name = _decoded(part.get_filename(""), part)
        if name:
            yield name
        data = part.get_payload(decode=True)
        if not isinstance(data, bytes):
            continue
        try:
            text = _part_text(part, data, name, read_attachment)
        except UnreadableError:
            continue  # a picture or a locked file does not cost the message
        # A body often comes as both text and HTML. Either may be a stub, so both are read, but
        # one that adds no word is dropped, or every word would count twice.
        if name or not (previous and _words(text) <= _words(previous)):
            yield text
        previous = text


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _part_text(part: Message, data: bytes, name: str, read_attachment: Reader) -> str:
    kind = part.get_content_type()
    charset = part.get_content_charset()
    if kind == "text/html":
        from lisd.readers.written.html import declared_encoding, read_html

        return read_html(decode(data, charset or declared_encoding(data))).text
    # A multipart that has bytes is one whose boundary is wrong.
    if kind.startswith("multipart/") or (kind == "text/plain" and (charset or not name)):
        text = decode(data, charset)
        if str(part.get_param("delsp")).lower() == "yes":  # RFC 3676 wraps inside words
            text = text.replace(" \n", "")
        return without_codes(text)
    if kind.startswith(("image/", "audio/", "video/")) or kind.endswith("-signature"):
        return ""
    attached = read_attachment(data, name)
    return attached.text + attached.aside


def _headers(message: Message) -> str:
    return "\n".join(filter(None, (_header(message, name) for name in _SHOWN_HEADERS)))


def _header(message: Message, name: str) -> str:
    return ", ".join(_decoded(value, message) for value in message.get_all(name, ()))


def _decoded(value: str, message: Message) -> str:
    """Undo folding, raw 8-bit bytes and RFC 2047's encoded words."""
    if not value.isascii() or "\x1b" in value:
        with suppress(UnreadableError):
            value = decode(value.encode(errors="surrogateescape"), message.get_content_charset())
    return _ENCODED_WORDS.sub(_decoded_words, " ".join(value.split()))


def _decoded_words(found: re.Match[str]) -> str:
    try:
        return "".join(decode(data, charset) for data, charset in decode_header(found[0]))
    except (HeaderParseError, UnreadableError):
        return found[0]


def _sender(written: str) -> str:
    """Name <address>, without quotes."""
    return written.replace('"', "").replace("\\", "")


def _date(message: Message) -> datetime.date | None:
    """The day where the sender was."""
    written = message.get("Date", "")
    fields = parsedate_tz(written)
    return parse_date("{}-{}-{}".format(*fields) if fields else written)
