# mypyc: compile
"""Numbers and ranges of numbers, as queries write them."""

import math
import re
from typing import Final

from lisd.query.language.syntax import range_ends

Interval = tuple[float, float]
"""The lowest and the highest, both included. An open end is infinite."""

_PREFIXES: Final = "kmgt"  # each a thousand times the one before
_NUMBER: Final = (
    r"(?P<whole>[-+]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*))"
    r"(?:\.(?P<fraction>[0-9]+)|,(?P<cents>[0-9]{1,2}))?(?:e(?P<exponent>[-+]?[0-9]{1,3}))?"
    r" ?(?:(?P<prefix>[kmgt])(?P<binary>i)?)?b?"
)
_EXACT_WHOLE: Final = 1e15  # below this, a float holds every whole number


def interval(formula: str) -> Interval | None:
    """None if it is no number, or a range that runs backwards."""
    first, last, is_strict = range_ends(formula.strip().lower())
    low = _number(first) if first else -math.inf
    high = _number(last) if last else math.inf
    if low is None or high is None or low > high or not (first or last):
        return None
    if is_strict:
        return (math.nextafter(low, high), high) if first else (low, math.nextafter(high, low))
    return low, high


def _number(text: str) -> float | None:
    found = re.fullmatch(_NUMBER, text)
    if not found or not (found["whole"].strip("+-") or found["fraction"]):
        return None
    digits = f"{found['whole'].replace(',', '')}.{found['fraction'] or found['cents'] or 0}"
    thousands = _PREFIXES.index(found["prefix"]) + 1 if found["prefix"] else 0
    exponent = int(found["exponent"] or 0) + (0 if found["binary"] else 3 * thousands)
    number = float(f"{digits}e{exponent}") * float(1 << 10 * thousands if found["binary"] else 1)
    return number if math.isfinite(number) else None


def interval_text(low: float, high: float, in_bytes: bool = False) -> str:
    """It reads back exactly. It has no < or >, which a shell would obey."""
    first = _text(low, in_bytes)
    return first if low == high else f"{first}..{_text(high, in_bytes)}"


def _text(number: float, in_bytes: bool) -> str:
    if math.isinf(number):
        return ""
    if number != math.floor(number) or abs(number) >= _EXACT_WHOLE:
        return repr(number)
    whole, thousands = int(number), 0
    if in_bytes or whole % 100_000 == 0:  # 5m is easier to read than 5000000, but 2k is no year
        while whole and whole % 1000 == 0 and thousands < len(_PREFIXES):
            whole, thousands = whole // 1000, thousands + 1
    unit = _PREFIXES[thousands - 1] + ("b" if in_bytes else "") if thousands else ""
    return f"{whole}{unit}"
