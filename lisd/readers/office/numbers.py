"""A cell's number as its format shows it (ECMA-376 part 1, 18.8.30 and 18.8.31).

Dates always read 2024-03-05, since their order depends on the reader's computer. Fractions and
exponents are left as plain numbers.
"""

import datetime
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial

Shower = Callable[[float], str]

BUILT_IN = {
    **dict.fromkeys((14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), "yyyy-mm-dd"),
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45, 47), "h:mm"),
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    1: "0",
    2: "0.00",
    9: "0%",
    10: "0.00%",
    22: "yyyy-mm-dd h:mm",
    46: "[h]:mm",
}
# "_D" leaves the width of a D and "*-" fills the cell with dashes: neither shows its character.
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*\]'
    r"|\[(?P<elapsed>[hH]+)\]|\[[^]]*\]|[_*].|(?i:general)|(?P<code>.)"
)
_LAST_DAY = 2_900_000  # near the year 9999
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def plain(number: float) -> str:
    return f"{number:.15g}"  # 0.1, not 0.10000000000000001


def shower(code: str, epoch: datetime.datetime) -> Shower | None:
    """For a format's first section, that of positive numbers. None if it is shown plainly."""
    codes = ""
    pieces: list[tuple[bool, str]] = []  # whether it is a digit's place, and what it shows
    for token in _TOKEN.finditer(code):
        if token["code"] == ";":
            break
        codes += (token["code"] or token["elapsed"] or "").lower()
        is_place = bool(token["code"]) and token["code"] in "0#?.,"
        pieces.append((is_place, token[token.lastgroup] if token.lastgroup else ""))
    if re.search("[dy]", codes):
        return partial(_date, epoch, "h" in codes)
    if re.search("[hs]", codes):
        return _time
    if not re.search("[0#]", codes) or re.search("e[+-]|[?#]/", codes):
        return None
    places = [index for index, (is_place, shown) in enumerate(pieces) if is_place]
    before, digits, after = (
        "".join(shown for _, shown in some)
        for some in (
            pieces[: places[0]],
            pieces[places[0] : places[-1] + 1],
            pieces[places[-1] + 1 :],
        )
    )
    return partial(_number, before, digits, after, 100 if "%" in codes else 1)


def _date(epoch: datetime.datetime, with_time: bool, days: float) -> str:
    if not 0 <= days < _LAST_DAY:
        return plain(days)
    moment = epoch + datetime.timedelta(seconds=round(days * 86400))
    return moment.isoformat(" ", "minutes") if with_time else str(moment.date())


def _time(days: float) -> str:
    if not 0 <= days < _LAST_DAY:
        return plain(days)
    minutes, seconds = divmod(round(days * 86400), 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def _number(before: str, digits: str, after: str, factor: int, number: float) -> str:
    if not abs(number) < 1e30 or digits.endswith(","):  # a last comma shows thousands
        return plain(number)
    whole, _, fraction = digits.partition(".")
    decimals = sum(map(fraction.count, "0#?"))
    exact = _EXACT.quantize(
        Decimal(plain(abs(number) * factor)), Decimal(1).scaleb(-min(decimals, 30))
    )
    units, _, rest = format(exact, ",f" if "," in whole else "f").partition(".")
    if "," not in whole:
        units = _filled(whole, units.zfill(whole.count("0")))
    rest = rest.rstrip("0").ljust(fraction.count("0"), "0")
    return f"{'-' * (number < 0)}{before}{units}{'.' * bool(rest)}{rest}{after}".strip()


def _filled(pattern: str, units: str) -> str:
    """Digits go into their places from the right, as in the telephone number 000-0000."""
    shown = ""
    for place in reversed(pattern):
        if place in "0#?":
            units, shown = units[:-1], units[-1:] + shown
        else:
            shown = place + shown
    return units + shown
