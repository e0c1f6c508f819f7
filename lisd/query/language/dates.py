"""Dates and ranges of dates, as queries write them."""

import datetime
import re

from lisd.query.language.syntax import range_ends

DateSpan = tuple[str, str]
"""First and last, each a year, month or day as 2024/03/15, or empty for an open end."""

_NEAR_DAYS = {"yesterday": "1d", "today": "0d", "tomorrow": "+1d"}
_RELATIVE = r"([-+]?)([0-9]{1,6})([dwmy])"
_LENGTHS = {"year": 4, "month": 7}  # of their text


def date_span(formula: str) -> DateSpan | None:
    """None if it is no date, or a range that runs backwards."""
    formula = formula.strip().lower()
    if re.fullmatch(_RELATIVE, formula):  # `30d` alone is the last thirty days
        formula = f"today..{formula}" if formula.startswith("+") else f"{formula}..today"
    low, high, is_strict = range_ends(formula)
    try:
        first = low and _shifted(_date(low), 1 if is_strict else 0)
        last = high and _shifted(_date(high), -1 if is_strict else 0)
    except (ValueError, OverflowError):
        return None
    return None if not (first or last) or (last and first[: len(last)] > last) else (first, last)


def span_text(first: str, last: str) -> str:
    return (first if first == last else f"{first}..{last}").replace("/", "-")


def _date(text: str) -> str:
    """Raises ValueError if it is none."""
    if relative := re.fullmatch(_RELATIVE, _NEAR_DAYS.get(text, text)):
        amount = int(relative[2]) * (1 if relative[1] == "+" else -1)
        return _text(_moved(datetime.date.today(), amount, relative[3]))
    if named := re.fullmatch(r"(last|this|next)-?(year|month)", text):
        current = _text(datetime.date.today())[: _LENGTHS[named[2]]]
        return _shifted(current, ("last", "this", "next").index(named[1]) - 1)
    if not re.fullmatch(r"[0-9]{4}([-/.][0-9]{1,2}){0,2}", text):
        raise ValueError(text)
    return text


def _shifted(date: str, steps: int) -> str:
    """A year, month or day in its stored form, so many years, months or days later."""
    numbers = [int(number) for number in re.split("[-/.]", date)]
    year, month, day = [*numbers, 1, 1][:3]
    moved = _moved(datetime.date(year, month, day), steps, "ymd"[len(numbers) - 1])
    return _text(moved)[: 1 + 3 * len(numbers)]


def _moved(day: datetime.date, amount: int, unit: str) -> datetime.date:
    """A month before 31 March is the last day of February."""
    if unit in "dw":
        return day + datetime.timedelta(amount * (7 if unit == "w" else 1))
    if not amount:
        return day
    from calendar import monthrange

    year, month = divmod(12 * day.year + day.month - 1 + amount * (12 if unit == "y" else 1), 12)
    return datetime.date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _text(day: datetime.date) -> str:
    return day.isoformat().replace("-", "/")
