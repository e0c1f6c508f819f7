"""What a document says about itself, beside its words."""

import datetime
import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

ADDRESS_FIELDS = ("from", "to", "cc", "bcc")  # each value is `Name <address>`, or one of the two
WORD_FIELDS = (*ADDRESS_FIELDS, "list", "attachment")  # found by any words of a value
NUMBER_FIELDS = ("size", "pages", "amount", "time")
FORMAT_FIELDS = (*WORD_FIELDS, *NUMBER_FIELDS, "thread", "links")
"""Those that come from a file's format or text. They are no mistake in any library's queries."""

NAME_CHARACTER = r"""[^\s:/"'“”„()*\\=,;@<>]"""  # of a field, as a regular expression
KINDS = NAMES, WORDS, NUMBERS, DATES = "names", "words", "numbers", "dates"

_MOST_WORDS = 5  # of a name, such as `Mary had a little lamb`; a longer text is found by its words
_LONGEST_TEXT = 1000  # characters of a value that are indexed as such
_LONGEST_NAME = 50  # characters of a field's name; at four bytes each, they fit in a key


class FieldValue(NamedTuple):
    """One value of one field. A field with several values has one of these for each."""

    name: str  # in lower case, such as "status", "from" or "amount"
    value: str | float | datetime.date
    source: str  # for `lisd show`, such as "front matter", "header" or "text"


@lru_cache(maxsize=4096)
def field_name(key: str) -> str:
    """A key as a query can spell it: `Due Date` is `due-date`. Empty if nothing is left of it."""
    pieces = re.findall(NAME_CHARACTER + "+", unicodedata.normalize("NFC", key).lower())
    return "".join(filter(str.isprintable, "-".join(pieces)))[:_LONGEST_NAME].strip("-")


def kind_of(name: str, value: object) -> str:
    """The logic by which a field's value is indexed. Empty if it is not, as a blank is not."""
    if not name:
        return ""
    if not isinstance(value, str):
        if isinstance(value, datetime.date):
            return DATES
        return "" if number_of(value) is None else NUMBERS
    length = len(value.split(None, _MOST_WORDS))
    is_wordy = name in WORD_FIELDS or (length > _MOST_WORDS and name not in FORMAT_FIELDS)
    return "" if not length else WORDS if is_wordy else NAMES


def text_of(value: object) -> str:
    """A text or a date, as it is indexed."""
    if isinstance(value, datetime.date):
        return value.isoformat()[: len("2024-03-15")]
    return " ".join(str(value)[:_LONGEST_TEXT].split())


def number_of(value: object) -> float | None:
    """None for a text or a date, and for what has no place in a range."""
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


class Section(NamedTuple):
    """A page, slide, sheet, chapter or attachment. It ends where the next one starts."""

    start: int  # in characters of the text
    label: str  # such as "page 3", "sheet Costs" or "attachment plan.pdf, page 2"
    page: int = 0  # from 1, as viewers count; 0 if a viewer cannot open the file there


Span = tuple[int, int]
"""The start and the end of some characters of a text."""


class Outline(NamedTuple):
    """The structure of a text. Each list is in order, and its members do not overlap."""

    sections: tuple[Section, ...] = ()
    not_prose: tuple[Span, ...] = ()  # code, addresses, signatures: found, but describing nothing
    headings: tuple[Span, ...] = ()
