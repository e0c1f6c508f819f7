"""An Outlook item, which is a set of MAPI properties, written out as a MIME message.

A .msg file, a .pst file and a winmail.dat all hold these, and are then read like any other mail.
The numbers are those of Microsoft's [MS-OXPROPS].
"""

import base64
import codecs
import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import format_datetime
from urllib.parse import quote

from xxhash import xxh3_64_hexdigest

from lisd.model.reasons import UnreadableError
from lisd.readers.decoding import decode

SUBJECT, SUBMIT_TIME, TRANSPORT_HEADERS = 0x0037, 0x0039, 0x007D
RECIPIENT_TYPE, SENDER_NAME, SENDER_ADDRESS, SENDER_SMTP = 0x0C15, 0x0C1A, 0x0C1F, 0x5D01
DELIVERY_TIME, BODY, RTF, HTML = 0x0E06, 0x1000, 0x1009, 0x1013
MESSAGE_ID, REFERENCES, IN_REPLY_TO, FLAG_STATUS = 0x1035, 0x1039, 0x1042, 0x1090
DISPLAY_NAME, ADDRESS, SMTP_ADDRESS = 0x3001, 0x3003, 0x39FE
ATTACHED_DATA, SHORT_FILE_NAME, FILE_NAME, MEDIA_TYPE = 0x3701, 0x3704, 0x3707, 0x370E
CONTENT_ID, BODY_CODE_PAGE, CODE_PAGE = 0x3712, 0x3FDE, 0x3FFD
UNICODE = 0x001F  # the type of a value

_KEPT_HEADERS = (
    r"(?im)^(from|to|cc|reply-to|date|list-id|references|in-reply-to):(.*(?:\n[ \t].*)*)"
)
_RECIPIENTS = {1: "To", 2: "Cc", 3: "Bcc"}
_FLAGGED = 2
_EPOCH = datetime.datetime(1601, 1, 1, tzinfo=datetime.UTC)
_CODE_PAGES = {20866: "koi8-r", 21866: "koi8-u", 50220: "iso-2022-jp", 51932: "euc-jp"}
_CODE_PAGES |= {28590 + n: f"iso-8859-{n}" for n in range(1, 16)} | {54936: "gb18030"}

Properties = dict[int, bytes | str]
"""A value is as it was stored, unless it was stored as Unicode."""


@dataclass
class Item:
    properties: Properties
    recipients: list[Properties] = field(default_factory=list)
    attachments: list["tuple[Properties, bytes | Item]"] = field(default_factory=list)

    def text(self, tag: int, of: Properties | None = None) -> str:
        value = (self.properties if of is None else of).get(tag, "")
        if isinstance(value, str):
            return value
        with suppress(UnreadableError):
            return decode(value.rstrip(b"\0"), self.encoding(CODE_PAGE, BODY_CODE_PAGE))
        return ""

    def encoding(self, *tags: int) -> str | None:
        for page in (_number(self.properties, tag) for tag in tags):
            with suppress(LookupError):
                return codecs.lookup(_CODE_PAGES.get(page, f"cp{page}")).name
        return None


def stored_value(kind: int, data: bytes) -> bytes | str:
    return data.decode("utf-16-le", "replace").rstrip("\0") if kind == UNICODE else data


def as_mime(item: Item) -> bytes:
    """The same item always gives the same bytes."""
    parts = [*_bodies(item), *(_attachment(item, *pair) for pair in item.attachments)]
    boundary = f"=_{xxh3_64_hexdigest(b''.join(parts))}"
    headers = {
        **_headers(item),
        "MIME-Version": "1.0",
        "Content-Type": f'multipart/mixed; boundary="{boundary}"',
    }
    between = f"\n--{boundary}\n".encode()
    return between.join([_written(headers), *(parts or [b"\n"])]) + f"\n--{boundary}--\n".encode()


def flags_of(item: Item) -> dict[str, str]:
    return {"X-Status": "F"} if _number(item.properties, FLAG_STATUS) == _FLAGGED else {}


def _headers(item: Item) -> dict[str, str]:
    headers = {
        "From": _person(item, item.properties, SENDER_NAME, SENDER_SMTP, SENDER_ADDRESS),
        "Subject": re.sub("^\x01.", "", item.text(SUBJECT), flags=re.DOTALL),  # a PST's own prefix
        "Date": _date(item.properties),
        "Message-Id": item.text(MESSAGE_ID),
        "References": item.text(REFERENCES),
        "In-Reply-To": item.text(IN_REPLY_TO),
    }
    for kind, name in _RECIPIENTS.items():
        people = (one for one in item.recipients if _number(one, RECIPIENT_TYPE) & 3 == kind)
        headers[name] = ", ".join(
            _person(item, one, DISPLAY_NAME, SMTP_ADDRESS, ADDRESS) for one in people
        )
    # A message that came from outside still has its own, with real addresses and a time zone.
    received = re.findall(_KEPT_HEADERS, item.text(TRANSPORT_HEADERS))
    return headers | {name.title(): value for name, value in reversed(received)} | flags_of(item)


def _person(item: Item, of: Properties, name: int, *addresses: int) -> str:
    shown = re.sub(r'["\\]', "", item.text(name, of))
    address = next((text for tag in addresses if "@" in (text := item.text(tag, of))), "")
    return f'"{shown}" <{address}>' if shown and address else address or (shown and f'"{shown}"')


def _number(properties: Properties, tag: int) -> int:
    value = properties.get(tag)
    return int.from_bytes(value[:8], "little") if isinstance(value, bytes) else 0


def _date(properties: Properties) -> str:
    ticks = _number(properties, SUBMIT_TIME) or _number(properties, DELIVERY_TIME)  # of 100 ns
    with suppress(OverflowError):
        return format_datetime(_EPOCH + datetime.timedelta(microseconds=ticks // 10)) * bool(ticks)
    return ""


def _bodies(item: Item) -> Iterator[bytes]:
    text, page, rich = item.text(BODY), item.properties.get(HTML), item.properties.get(RTF)
    if text.strip():
        yield _part("text/plain; charset=utf-8", text.encode(errors="replace"))
    elif isinstance(page, bytes):
        yield _part(f"text/html; charset={item.encoding(BODY_CODE_PAGE) or 'us-ascii'}", page)
    elif page:
        yield _part("text/html; charset=utf-8", page.encode(errors="replace"))
    elif isinstance(rich, bytes):
        from compressed_rtf import decompress

        with suppress(Exception):  # what it raises for damage
            yield _part("text/rtf", decompress(rich))


def _attachment(item: Item, properties: Properties, attached: "bytes | Item") -> bytes:
    if isinstance(attached, Item):
        return _written({"Content-Type": "message/rfc822"}) + b"\n" + as_mime(attached)
    kind = item.text(MEDIA_TYPE, properties)
    if kind.startswith("multipart/"):  # signed mail is kept whole, with its own headers
        return attached
    names = (item.text(tag, properties) for tag in (FILE_NAME, SHORT_FILE_NAME, DISPLAY_NAME))
    name = quote(next(filter(None, names), "unnamed"), safe="", errors="replace")
    content_id = item.text(CONTENT_ID, properties)
    return _part(
        kind or "application/octet-stream",
        attached,
        {
            "Content-Disposition": f"{'inline' if content_id else 'attachment'}; "
            f"filename*=utf-8''{name}",
            "Content-ID": content_id and f"<{content_id}>",
        },
    )


def _part(kind: str, data: bytes, more: dict[str, str] | None = None) -> bytes:
    headers = {"Content-Type": kind, "Content-Transfer-Encoding": "base64", **(more or {})}
    return _written(headers) + b"\n" + base64.encodebytes(data)


def _written(headers: dict[str, str]) -> bytes:
    """In UTF-8, as RFC 6532 allows."""
    lines = (f"{name}: {' '.join(value.split())}\n" for name, value in headers.items() if value)
    return "".join(lines).encode(errors="replace")
