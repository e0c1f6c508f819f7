"""What reading a file gives."""

import datetime
from dataclasses import dataclass

from lisd.model.values import FieldValue, Outline

MAX_FIELD = 1000  # characters of a title, an author or a tag
_PLAIN = Outline()


@dataclass(frozen=True, slots=True)
class Content:
    """A document's words and what it says about itself. Every string can be encoded as UTF-8."""

    text: str
    type: str  # in lower case: txt, md, pdf, docx, html, mail, csv, py...
    title: str = ""
    author: str = ""
    date: datetime.date | None = None
    tags: tuple[str, ...] = ()  # from front matter, as written there
    aside: str = ""  # words that find the document but are not shown, such as front matter
    outline: Outline = _PLAIN
    fields: tuple[FieldValue, ...] = ()
    date_source: str = ""  # where the date stands, such as "front matter" or "file name"
    uid: str = ""  # what it is called wherever it lies: a message's Message-ID
    pictures: tuple[str, ...] = ()  # the keys of the pages and images that only OCR can read

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _encodable(self.text))
        object.__setattr__(self, "aside", _encodable(self.aside))
        object.__setattr__(self, "title", _one_line(self.title))
        object.__setattr__(self, "author", _one_line(self.author))
        if self.tags:
            tags = dict.fromkeys(filter(None, map(_one_line, self.tags)))
            object.__setattr__(self, "tags", tuple(tags))


@dataclass(frozen=True, slots=True)
class Part:
    """A document inside a container, such as a message in a mailbox."""

    name: str  # unique within the file; commands name it FILE#NAME
    digest: bytes  # unchanged while only its neighbours, or a mail client's flags, change
    size: int
    locator: object  # where it lies, in terms that only its container understands
    file_name: str = ""  # a member's own name, such as "a.txt"; a message has none
    tags: tuple[str, ...] = ()  # labels, which a mail client rewrites without changing the digest


def _encodable(text: str) -> str:
    """Escapes in JSON, YAML and mail headers can spell surrogates: pair or replace them."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


def _one_line(value: str) -> str:
    return value and _encodable(" ".join(value[:MAX_FIELD].replace("\0", "").split()))
