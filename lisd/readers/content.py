"""What reading a file gives."""

import datetime
from dataclasses import dataclass

from lisd.errors import LisdError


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


@dataclass(frozen=True, slots=True)
class Span:
    """Where one message lies in a mailbox."""

    part: str  # its Message-ID without brackets, else a hash; unique within the file
    digest: bytes  # unchanged when a mail client only rewrites the message's flags
    offset: int
    length: int
