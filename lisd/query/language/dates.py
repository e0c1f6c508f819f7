"""The values of `date:`."""

import datetime
import re

Span = tuple[str, str]
"""First and last, each a year, month or day as 2024/03/15, or empty for an open end."""


def date_span(value: str) -> Span | None:
    first, dots, last = value.partition("..")
    ends = [_date(end) if end else "" for end in (first, last if dots else first)]
    if ends[0] is None or ends[1] is None or not any(ends):
        return None
    return None if ends[1] and ends[0][: len(ends[1])] > ends[1] else (ends[0], ends[1])


def _date(text: str) -> str | None:
    if not re.fullmatch(r"[0-9]{4}([-/.][0-9]{1,2}){0,2}", text):
        return None
    numbers = [int(number) for number in re.split("[-/.]", text)]
    year, month, day = [*numbers, 1, 1][:3]
    try:
        return datetime.date(year, month, day).isoformat().replace("-", "/")[: 1 + 3 * len(numbers)]
    except ValueError:
        return None
