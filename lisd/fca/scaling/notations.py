"""The ways in which people and spreadsheets write one cell: yes and no, numbers, and dates."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

# Spreadsheets save TRUE and FALSE in the user's language.
_YES = "x × ✓ ✔ 1 1.0 1,0 1.00 1,00 y yes ja oui t true wahr vrai verdadero vero waar verdadeiro"
_NO = ". - 0 0.0 0,0 0.00 0,00 n no nein non f false falsch faux falso onwaar"
MARKS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(["", *_NO.split()], False)

MISSING = frozenset(["", "?", "na", "n/a", "nan", "null", "#n/a", "#nv", "<na>"])
NO_NUMBER = frozenset(["-", "--", "–", "—", ".", "..", "none"])  # categories, among categories

_DASHES = str.maketrans("−–", "--")
_CURRENCY = "[$€£¥₹]"
_QUANTITY = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?)(?P<before>{_CURRENCY}|[A-Z]{{3}} )? ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?)(?P<exponent>[eE][-+]?[0-9]{1,2})?"
    rf"(?P<last_sign>-?)(?P<after> ?%| ?{_CURRENCY}| °?[^\W\d_]{{1,3}})?(?(open)\))"
)
_TIME = re.compile(r"(T|,? )\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[AaPp][Mm])? ?(Z|UTC|[-+]\d\d:?\d\d)?$")
_MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])"
YEARLESS = re.compile(rf"\d\d?(-|\. ){_MONTH}|{_MONTH}[- ]\d\d", re.IGNORECASE)
"""What a spreadsheet makes of 5.1, 1-2 or SEPT2, which it takes for dates."""
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@0-9].*)""")  # how spreadsheets are told so


class Quantity(NamedTuple):
    amount: float | datetime.date
    unit: str = ""


def cleaned(cell: str) -> str:
    """Without the differences that a reader cannot see."""
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    guarded = _KEPT_AS_TEXT.fullmatch(text)
    return guarded[1] or guarded[2] or "" if guarded else text


def _number(digits: re.Pattern[str], text: str) -> Quantity | None:
    parts = _QUANTITY.fullmatch(unicodedata.normalize("NFKC", text).translate(_DASHES))
    if not parts or not (number := digits.fullmatch(parts["digits"])):
        return None
    whole = re.sub(r"\D", "", number["whole"] or "")
    amount = float(f"0{whole}.{number['fraction'] or ''}{parts['exponent'] or ''}")
    negative = parts["open"] or "-" in parts.group("sign", "late_sign", "last_sign")
    unit = (parts["before"] or "").strip() + (parts["after"] or "").strip()
    return Quantity(-amount if negative else amount, unit)


def _digits(decimal: str, thousands: str) -> re.Pattern[str]:
    """A whole number with a leading zero is a code, such as a postcode, and no number."""
    grouped = rf"[1-9]\d{{0,2}}(?:,\d\d)*(?:[{thousands}'’ ]\d{{3}})+"  # pairs in India
    grouped = grouped if thousands == "," else grouped.replace(r"(?:,\d\d)*", "")
    return re.compile(rf"(?P<whole>0|[1-9]\d{{0,99}}|{grouped})?(?:[{decimal}](?P<fraction>\d+))?")


def _date(pattern: str, text: str) -> Quantity | None:
    try:
        return Quantity(datetime.datetime.strptime(_TIME.sub("", text), pattern).date())
    except ValueError:
        return None


_DATES = [
    *(f"%Y{gap}%m{gap}%d" for gap in "-/."),
    *(f"%d.%m.{year}" for year in ("%Y", "%y")),
    *(
        gap.join([*order, year])
        for gap in "/-"
        for year in ("%Y", "%y")
        for order in (("%d", "%m"), ("%m", "%d"))
    ),
    *("%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%Y-%m"),
]

# A number's notation is named by its decimal mark, and a date's by its pattern.
NOTATIONS: dict[str, Callable[[str], Quantity | None]] = {
    ".": partial(_number, _digits(".", ",")),
    ",": partial(_number, _digits(",", ".")),
    **{pattern: partial(_date, pattern) for pattern in _DATES},
}


def is_quantity(text: str) -> bool:
    return any(map(str.isdigit, text)) and any(read(text) for read in NOTATIONS.values())
