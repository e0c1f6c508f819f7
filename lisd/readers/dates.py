"""Dates as people write them. One that could be two days is never guessed."""

import datetime
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lisd.readers.months import month_of

_EARLIEST_YEAR = 1602  # programs write 0101 or 1601 for "no date"
_CENTURY_TURNS = 69  # as in POSIX, 68 is 2068 and 69 is 1969
_MONTH = r"(?P<m>[^\W\d_]{3,12})\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.?[º°]|\.)?"
_YEAR = r"(?P<y>[12]\d{3})"
_NO_NUMBER_BEFORE = r"(?<!\d)(?<!\d[./])"
_NO_NUMBER_AFTER = r"(?!\d|[./]\d)"
_FORMS = (
    rf"{_YEAR}(?P<sign>[-/.]|\. )(?P<m>\d\d?)(?P=sign)(?P<d>\d\d?)",
    rf"{_YEAR} ?[年년] ?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?)[日일]?",
    r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\.(?: (?=\d{4}))?(?P<y>[12]\d{3}|\d\d)",
    r"(?P<either>\d\d?)(?P<sign>[-/])(?P<other>\d\d?)(?P=sign)(?P<y>[12]\d{3}|\d\d)",
    rf"{_DAY}[-/\s]*(?:de |of |d')?{_MONTH}[-/,\s]*(?:del? )?{_YEAR}",
    rf"\b{_MONTH}[-\s]*{_DAY}[-,\s]+(?:\d\d:[\d:]+ (?:[A-Z]+ )?)?{_YEAR}",
    rf"{_YEAR}\.?[- ]{_MONTH}[- ]{_DAY}",
    rf"(?P<d>\d\d?)[- ]{_MONTH}[- ](?P<y>\d\d)(?!:)",
    rf"\b{_MONTH},?[-\s](?:de )?{_YEAR}",
)


class WrittenDate(NamedTuple):
    start: int
    end: int
    readings: tuple[datetime.date, ...]  # two, with the day first in the first, if it is ambiguous
    has_day: bool  # if not, it reads as the first of its month
    has_century: bool
    day_first: bool | None  # what a date such as 23/02/2024 shows of its writer's habit


def written_dates(line: str) -> list[WrittenDate]:
    """The dates in a short text, in order."""
    dates: list[WrittenDate] = []
    taken: list[tuple[int, int]] = []
    for pattern in _patterns():
        for found in pattern.finditer(line):
            parts, (start, end) = found.groupdict(), found.span()
            if parts.get("m", "").isalpha() and not month_of(parts["m"]):
                continue
            if all(end <= before or after <= start for before, after in taken):
                taken.append((start, end))  # "31 June 2024" is not June 2024 either
                if readings := tuple(dict.fromkeys(_readings(parts))):
                    has_day, has_century = "d" in parts or "either" in parts, len(parts["y"]) == 4
                    shows_order = "either" in parts and readings[0].day > 12
                    day_first = int(parts["either"]) > 12 if shows_order else None
                    dates.append(WrittenDate(start, end, readings, has_day, has_century, day_first))
    return sorted(dates)


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(f"(?i){_NO_NUMBER_BEFORE}{form}{_NO_NUMBER_AFTER}") for form in _FORMS]


def date_of(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day) if year >= _EARLIEST_YEAR else None
    except ValueError:
        return None


def _readings(parts: dict[str, str]) -> Iterator[datetime.date]:
    year = int(parts["y"])
    if year < 100:
        year += 2000 if year < _CENTURY_TURNS else 1900
    if "either" in parts:
        either, other = int(parts["either"]), int(parts["other"])
        return filter(None, (date_of(year, other, either), date_of(year, either, other)))
    month = int(parts["m"]) if parts["m"].isdecimal() else month_of(parts["m"])
    return filter(None, [date_of(year, month, int(parts.get("d", 1)))])
