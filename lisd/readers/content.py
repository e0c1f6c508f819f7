"""What reading a file gives."""

import datetime
from dataclasses import dataclass

from lisd.errors import LisdError

MAX_FIELD = 1000  # characters of a title, an author or a tag


class UnreadableError(LisdError):
    """A file gives no text. The message is the short reason, such as "needs a password"."""


@dataclass(frozen=True, slots=True)
class Content:
    """A document's words and what it says about itself. Every string can be encoded as UTF-8."""

    text: str
    type: str  # in lower case: txt, md, pdf, docx, html, mail, csv, py...
    title: str = ""
    author: str = ""
    date: datetime.date | None = None
    tags: tuple[str, ...] = ()  # from front matter, as written there
    aside: int = 0  # characters at the end of the text that are to be found, but are no topic

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _encodable(self.text))
        object.__setattr__(self, "title", _one_line(self.title))
        object.__setattr__(self, "author", _one_line(self.author))
        if self.tags:
            tags = dict.fromkeys(filter(None, map(_one_line, self.tags)))
            object.__setattr__(self, "tags", tuple(tags))


@dataclass(frozen=True, slots=True)
class Span:
    """Where one message lies in a mailbox."""

    part: str  # its Message-ID without brackets, else a hash; unique within the file
    digest: bytes  # unchanged when a mail client only rewrites the message's flags
    offset: int
    length: int


def _encodable(text: str) -> str:
    """Escapes in JSON, YAML and mail headers can spell surrogates: pair or replace them."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _one_line(value: str) -> str:
    return value and _encodable(" ".join(value[:MAX_FIELD].replace("\0", "").split()))
