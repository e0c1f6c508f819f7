"""Titles and dates, as documents write them."""

import datetime
import re

from lisd.readers.dates import date_of, written_dates

MAX_TITLE = 250  # a longer first line is a paragraph
_FIRST_LINE = re.compile(r"^.*?[^\W\d_].*", re.MULTILINE)
_ORNAMENTS = " \t#=*"
_PLACEHOLDER = (
    r"(?i)(untitled|unknown|no title|(powerpoint |word )?(presentation|document)|slide|title)"
    r"[- \d]*|untitled document|microsoft \w+ - .*|.*\.(docx?|pdf|dvi|tex|rtf|odt|indd|pptx?|xlsx?)"
)
# As programs write them: 20240325, D:20240325100000 in a PDF, 2024-03-25T10:00, 2024-03 and 2024
_STAMP = re.compile(
    r"(?:D:)?(\d{4})(?:(\d\d)(\d\d)|(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?(?=$|[T,]|\s+\d\d?:|\.$))"
)
_LONGEST_DATE = 80  # characters, with a weekday before it


def first_line(text: str) -> str:
    """The first line with a letter, if it could be a title."""
    found = _FIRST_LINE.search(text, 0, 8 * MAX_TITLE)
    if not found or len(found[0]) > MAX_TITLE:
        return ""
    line = found[0].lstrip(_ORNAMENTS)
    title = line.rstrip(_ORNAMENTS)
    return title + "#" if line.startswith("#", len(title)) else title  # as in C#


def title_of(stated: str, text: str) -> str:
    """The stated title, unless it is one that a program made up."""
    stated = stated.strip()
    return stated if stated and not re.fullmatch(_PLACEHOLDER, stated) else first_line(text)


def parse_date(written: str) -> datetime.date | None:
    """None if it is no date or, like 01/02/2024, could be two. A year or month is its first day."""
    written = written.strip()[:_LONGEST_DATE]
    if found := _STAMP.match(written):
        month, day = found[2] or found[4] or 1, found[3] or found[5] or 1
        return date_of(int(found[1]), int(month), int(day))
    dates = written_dates(written) if written else []
    return dates[0].readings[0] if dates and len(dates[0].readings) == 1 else None
