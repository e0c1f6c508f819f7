"""Titles and dates, as documents write them."""

import datetime
import re

MAX_TITLE = 250  # a longer first line is a paragraph
_FIRST_LINE = re.compile(r"^.*?[^\W\d_].*", re.MULTILINE)
_ORNAMENTS = " \t#=*"
_PLACEHOLDER = (
    r"(?i)(untitled|unknown|no title|(powerpoint |word )?(presentation|document)|slide|title)"
    r"[- \d]*|untitled document|microsoft \w+ - .*|.*\.(docx?|pdf|dvi|tex|rtf|odt|indd|pptx?|xlsx?)"
)
_NUMERIC_DATES = (
    r"(?:D:)?(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)",
    r"(?P<y>\d{4})(?:[-/.](?P<m>\d\d?)(?:[-/.](?P<d>\d\d?))?)?(?!\d)",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
    r"(?P<d>1[3-9]|[23]\d)[-/](?P<m>\d\d?)[-/](?P<y>\d{4})",
    r"(?P<m>\d\d?)[-/](?P<d>1[3-9]|[23]\d)[-/](?P<y>\d{4})",
    r"(?P<m>\d\d?)[-/](?P<d>(?P=m))[-/](?P<y>\d{4})",
)
_WORDY_DATES = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%B %Y", "%b %Y")
_EARLIEST_YEAR = 1602  # programs write 0101 or 1601 for "no date"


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
    written = written.strip()
    for pattern in _NUMERIC_DATES:
        if found := re.match(pattern, written):
            try:
                date = datetime.date(int(found["y"]), int(found["m"] or 1), int(found["d"] or 1))
            except ValueError:
                return None
            return date if date.year >= _EARLIEST_YEAR else None
    if found := re.match(r".{3,20}?\d{4}", re.sub(r"(?<=\d)(st|nd|rd|th)|[,.]", "", written)):
        for form in _WORDY_DATES:
            try:
                return datetime.datetime.strptime(found[0], form).date()
            except ValueError:
                continue
    return None
