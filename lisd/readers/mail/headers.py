"""What a message's headers say: people, dates and the conversation."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses, mktime_tz, parsedate_tz

from lisd.model.reasons import UnreadableError
from lisd.model.values import FieldValue
from lisd.readers.content import MAX_FIELD
from lisd.readers.decoding import decode
from lisd.readers.metadata import parse_date

_ENCODED_WORD = r"=\?[\w.:*-]+\?[bq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?: ?{_ENCODED_WORD})*", re.ASCII | re.IGNORECASE)
_ADDRESS = r"[\w.+=%!'-]+@[\w.-]+"
# The three usual ways to write one person, which take `getaddresses` ten times as long.
_ONE_PERSON = re.compile(
    rf'\s*(?:(?P<name>"[^"\\]*"|[^"<>(),:;@]*?)\s*<(?P<address>{_ADDRESS})>'
    rf"|(?P<bare>{_ADDRESS})(?: \((?P<comment>[^()]*)\))?)\s*"
)
_NAME = re.compile(r'\s*"[^"]*"|[^;,"][^;"]*')
_MESSAGE_ID = re.compile(r"<([^\s<>]+)>")
REPLY_PREFIXES = re.compile(
    r"(?i)(?:(?:re|fwd?|aw|wg|sv|tr|rv|antw)(?:\[\d+\]|\^\d)? ?: *|\[[\w.-]{1,30}\] *)*"
)


class Headers:
    def __init__(self, message: Message) -> None:
        self._message = message
        self._written: dict[str, list[str]] = {}
        for name, value in message.raw_items():
            self._written.setdefault(name.lower(), []).append(value)

    def __getitem__(self, name: str) -> str:
        """Decoded; empty if there is none. The name is in lower case."""
        if name not in self._written:
            return ""
        return ", ".join(decoded(value, self._message) for value in self._written[name])

    def message_id(self) -> str:
        return _storable(self._first("message-id").strip().removeprefix("<").partition(">")[0])

    def date(self) -> datetime.date | None:
        """The day where the sender was."""
        written = self._first("date")
        fields = parsedate_tz(written)
        return parse_date("{}-{}-{}".format(*fields) if fields else written) if written else None

    def fields(self) -> Iterator[FieldValue]:
        for name in ("from", "to", "cc"):
            for person in self._people(name):
                yield header_field(name, person)
        for group in self._lists():
            yield header_field("list", group)
        if thread := self._thread():
            yield header_field("thread", thread)
        if moment := parsedate_tz(self._first("date")):
            with suppress(OverflowError, ValueError):
                seconds = mktime_tz((*moment[:9], moment[9] or 0))
                yield FieldValue("time", float(seconds), "header")

    def _first(self, name: str) -> str:
        return self._written.get(name, [""])[0]

    def _people(self, name: str) -> Iterator[str]:
        for value in self._written.get(name, ()):
            if len(value) < MAX_FIELD and (one := _ONE_PERSON.fullmatch(value)):
                pairs = [(one["name"] or one["comment"] or "", one["address"] or one["bare"])]
            else:
                pairs = []
                with suppress(RecursionError):  # comments within comments
                    pairs = [pair for pair in getaddresses([value]) if any(pair)]
            if not any("@" in address for _, address in pairs):  # only names, as Outlook writes
                pairs = [(one, "") for one in _NAME.findall(value) if not one.endswith(":")]
            for written, address in pairs:
                shown = decoded(written, self._message).strip("\"' ")
                address = decoded(address, self._message)
                if shown and address and shown != address:
                    yield f"{shown} <{address}>"
                elif shown or address:
                    yield shown or address

    def _lists(self) -> list[str]:
        """A mailing list's id, or the newsgroups."""
        if stated := self["list-id"]:
            return _MESSAGE_ID.findall(stated)[-1:] or [stated]
        return self["newsgroups"].replace(",", " ").split()

    def _thread(self) -> str:
        """The Message-ID of the message that began it. Without those, the subject has to do."""
        own = self.message_id()
        first = _MESSAGE_ID.search(self._first("references") + self._first("in-reply-to"))
        if own or (first and "to" in self._written):  # an archive of news may have dropped ids
            return first[1] if first else own
        return REPLY_PREFIXES.sub("", self["subject"], count=1).casefold()


def header_field(name: str, value: str) -> FieldValue:
    return FieldValue(name, _storable(value), "header")


def _storable(value: str) -> str:
    return value[:MAX_FIELD].strip().encode(errors="replace").decode()


def decoded(value: str, message: Message | None = None) -> str:
    """Undo folding, raw 8-bit bytes and RFC 2047's encoded words."""
    if not value.isascii() or "\x1b" in value:
        with suppress(UnreadableError):
            declared = None if message is None else message.get_content_charset()
            value = decode(value.encode(errors="surrogateescape"), declared)
    value = " ".join(value.split())
    return _ENCODED_WORDS.sub(_decoded_words, value) if "=?" in value else value


def _decoded_words(found: re.Match[str]) -> str:
    try:
        return "".join(decode(data, charset) for data, charset in decode_header(found[0]))
    except (HeaderParseError, UnreadableError):
        return found[0]
