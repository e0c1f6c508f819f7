"""What a document says about itself, beside its words."""

import datetime
from typing import NamedTuple


class FieldValue(NamedTuple):
    """One value of one field. A field with several values has one of these for each."""

    name: str  # in lower case, such as "status", "from" or "amount"
    value: str | float | datetime.date
    source: str  # for `lisd show`, such as "front matter", "header" or "text"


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
