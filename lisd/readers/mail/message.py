"""One mail message: its headers, its body and the text of its attachments."""

import codecs
import re
from contextlib import suppress
from email.message import Message
from typing import BinaryIO

from lisd.model.reasons import UnreadableError
from lisd.model.values import Outline
from lisd.readers.content import Content
from lisd.readers.decoding import decode
from lisd.readers.formats import FIELD
from lisd.readers.kinds import MAIL_EXTENSIONS, is_named_as_text
from lisd.readers.mail.headers import REPLY_PREFIXES, Headers, header_field
from lisd.readers.mail.labels import labels_in
from lisd.readers.mail.mime import Attachment, Body, parsed, pieces
from lisd.readers.mail.trimmings import trimmings
from lisd.readers.metadata import first_line
from lisd.readers.original import Original
from lisd.readers.outlining import TextBuilder
from lisd.readers.written.plain import without_codes

_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:" + FIELD + rb".*(?:\n|\Z)(?:[ \t].*\n)*)+")
_MAIL_FIELD = re.compile(
    rb"(?im)^(?:message-id|received|mime-version|return-path|(?:from|to)(?=:.*@)):"
)
_HEADERS_END = re.compile(rb"\n\r?\n")
_QUOTED_FROM = re.compile(rb"\n>+From ")
_SHOWN_HEADERS = ("from", "to", "cc", "bcc", "reply-to", "newsgroups", "keywords")
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def claims(head: bytes, file: BinaryIO, extension: str) -> bool:
    if extension in MAIL_EXTENSIONS or is_named_as_text(extension):
        return extension in MAIL_EXTENSIONS  # a note that quotes a mail stays a note
    headers = _HEADERS.match(head)
    return bool(headers and _MAIL_FIELD.search(headers[0]))


def read(original: Original) -> Content:
    return read_message(original.data, original)


def read_message(data: bytes, original: Original) -> Content:
    """`data` is a MIME message: the original's bytes, or what they were converted to."""
    data = _normalised(data)
    message = parsed(data)
    headers = Headers(message.headers)
    sender = headers["from"]
    text = TextBuilder()
    _add_headers(text, headers)
    found = list(pieces(message))
    body = _add_bodies(text, [piece for piece in found if isinstance(piece, Body)], sender)
    fields = list(headers.fields())
    for piece in found:
        if isinstance(piece, Attachment):
            original.attach(text, piece.data, piece.name)
            if not piece.is_inline:
                fields.append(header_field("attachment", piece.name))
    whole, outline = text.finish()
    date = headers.date()
    return Content(
        whole,
        "mail",
        headers["subject"] or first_line(body),
        sender.replace('"', "").replace("\\", ""),
        date,
        _tags(data),
        outline=outline,
        fields=tuple(dict.fromkeys(fields)),
        date_source="header" if date else "",
        uid=headers.message_id(),
    )


def _normalised(data: bytes) -> bytes:
    """The same bytes whether they lay in a Maildir or in an mbox, which quotes "From " lines."""
    if data.startswith(_WIDE):
        data = decode(data).encode()
    if b"\n" not in data:  # saved on a classic Mac
        data = data.replace(b"\r", b"\n")
    data = data.removeprefix(codecs.BOM_UTF8).lstrip().rstrip(b"\r\n")
    return _QUOTED_FROM.sub(b"\nFrom ", data) if b">From " in data else data


def _add_headers(text: TextBuilder, headers: Headers) -> None:
    if subject := headers["subject"]:
        topic = REPLY_PREFIXES.sub("", subject, count=1)
        text.add_not_prose(subject.removesuffix(topic))
        text.add_heading(topic)
        text.add("\n")
    text.add_not_prose("".join(f"{value}\n" for name in _SHOWN_HEADERS if (value := headers[name])))


def _add_bodies(text: TextBuilder, bodies: list[Body], sender: str) -> str:
    """Returns the first that has text."""
    added: list[str] = []
    for body in bodies:
        with suppress(UnreadableError):
            words, outline = _body_text(body.part, body.data)
            # A body often comes as both text and HTML. Either may be a stub, so both are read,
            # but one that adds no word is dropped, or every word would count twice.
            if words and not (added and _words(words) <= _words(added[-1])):
                spans = (*outline.not_prose, *trimmings(words, sender))
                text.add("\n\n" if added else "\n")
                text.add_outlined(words, outline._replace(not_prose=spans))
                added.append(words)
    return added[0] if added else ""


def _body_text(part: Message, data: bytes) -> tuple[str, Outline]:
    charset = part.get_content_charset()
    if part.get_content_type() == "text/html":
        from lisd.readers.written.html import declared_encoding, read_html

        page = read_html(decode(data, charset or declared_encoding(data)))
        return page.text, page.outline
    if part.get_content_type() == "text/rtf":
        from lisd.readers.office.converted import read_rtf

        return read_rtf(data).text, Outline()
    text = decode(data, charset)
    if str(part.get_param("delsp")).lower() == "yes":  # RFC 3676 wraps inside words
        text = text.replace(" \n", "")
    return without_codes(text).rstrip(), Outline()


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _tags(data: bytes) -> tuple[str, ...]:
    end = _HEADERS_END.search(data)
    return labels_in(b"\n" + data[: end.start() if end else None])
