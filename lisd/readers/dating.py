"""Which date is a document's own.

The first of these counts: what its front matter or header declares; a date labelled as its own
near the top; one in its name; one that stands alone near the top; what its program recorded.
"""

# mypyc: compile

import datetime
import re
from typing import Final

from librt.strings import isalnum, isalpha
from mypy_extensions import i32, i64

from lisd.readers.content import Content
from lisd.readers.dates import WrittenDate, date_of, written_dates
from lisd.readers.months import month_of
from lisd.readers.outlining import is_within

Dated = tuple[datetime.date | None, str]
"""A date, and where it stands."""

_LABELLED: Final = "date label in the text"
_ALONE: Final = "top of the text"
_NAME: Final = "file name"
_DECLARED: Final = ("front matter", "header")

_TOP: Final = 1500  # characters: a letterhead, the addresses and the first lines
_LONGEST_LINE: Final = 200
_MOST_SMALL_WORDS: Final = 5  # as in "Madrid, a 25 de marzo de 2024"
_LABEL: Final = re.compile(
    r"""(?ix) (?:
          \b(?:dat[aeo]|fecha|tarih|päivämäärä|päiväys|dátum|kelt|ημερομηνία|дата)
          (?:[ /]\w+|\ (?:of|de|di|da|del|de\ la)\ \w+|\ d['’]\w+)? \s*[:.]?
        | \b\w*(?:datum|dato) \s*[:.]?
        | \b(?:issued|published|posted|written|created|erstellt|ausgestellt)(?:\ on|\ am)? \s*:?
        | \b(?:dated|stand): | \b(?:rechnung|schreiben|bescheid)\ vom | \bfacture\ du
        | 日[付期]:?
    ) \s*(?:\w+,\s)? $"""
)
# Labels of days that are not the document's
_OTHER_DAY: Final = re.compile(
    r"""(?ix) \b(?:due|birth|born|dob|expir|valid|until|deadline|deliver|ship|start|end\b|effective
        | order|pay\b|payment|payable|arriv|depart|check-?(?:in|out)|period|from\b|since|before|by\b
        | record|next|fällig|geb\b|gültig|bis\b|zahl|[ée]ch[ée]ance|naissance|limite|livraison|venc
        | nacimiento|nascita|nascimento|scadenza|entrega|consegna|urodzenia|płatności|splatnosti)
    | (?:geburts|geboorte|fälligkeits|liefer|leistungs|bestell|ablauf|verval|förfallo|forfalls?)dat
    """
)
# What may stand beside a date that is alone: a place, a weekday, a version or a time, but no clause
_BEFORE_ALONE: Final = re.compile(
    r"[\W_]*|[^:]{1,50}(?:[,(|–—-]|\s\s|\t)\s*(?:(?:den|am|le|il|lì|a|el|dnia|dne|d\.)\s+)?"
    r"|[^:]{1,50}, (?:released|revised|printed|dated) "
    r"|(?:[A-ZÀ-Þ][\w.]*,?\s+){1,3}(?:le\s+)?"
)
_AFTER_ALONE: Final = re.compile(
    r"(?i)[)\s,]*(?:(?:at|um|à|t)?\s*\d\d?[:.h]\d\d.{0,20}|[rг]\.|года|roku|v\d\S*)?\s*"
    r"|(?:\s\s|\t| \|).*"
)
_YEAR: Final = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_COMPACT: Final = re.compile(
    r"(?<![^\W_])(?<!\d-)((?:19|20)\d\d)([_ ]?)(\d\d)\2(\d\d)(?:T?\d{4}(?:\d\d)?)?(?![^\W_])"
)
_YEAR_AND_MONTH: Final = re.compile(r"(?<![^\W_])(?<!\d[-.])((?:19|20)\d\d)-(\d\d)(?![-.]?\d)")


def stated_date(content: Content) -> Dated:
    """The date by the content alone. `with_name` has the last word."""
    if content.date and (content.date_source in _DECLARED or content.type == "mail"):
        return content.date, content.date_source or "header"
    text = content.text
    lines = _lines_with_dates(text)
    if not lines:
        return content.date, content.date_source
    found = [(start, end, written_dates(text[start:end])) for start, end in lines]
    every_date = [date for _, _, dates in found for date in dates]
    alone: list[WrittenDate] = []
    for start, end, dates in found:
        previous_end = start
        for date in dates:
            before = text[previous_end : start + date.start]
            is_first = previous_end == start
            previous_end = start + date.end
            is_quoted = text[start:end].lstrip(" |").startswith(">")
            if is_quoted or is_within(content.outline.not_prose, start + date.start):
                continue
            if not before.strip():  # a form's label may be on the line above
                above = text[max(start - 60, 0) : start].rstrip().rpartition("\n")[2]
                if above.endswith(":") or _is_label(above) or _OTHER_DAY.match(above):
                    before = above
            label = re.split(r"\s\s|\t|[|,]", before.rstrip(" \t:,"))[-1]
            if _OTHER_DAY.search(label):
                continue
            if date.has_day and _is_label(before):
                day = _settled(date, every_date)
                return (day, _LABELLED) if day else (content.date, content.date_source)
            if is_first and _stands_alone(date, before, text[previous_end:end]):
                alone.append(date)
    if alone:
        first = next((date for date in alone if date.has_day), alone[0])
        day = _settled(first, every_date)
        if day and (first.has_day or not _is_in_month(content.date, day)):
            return day, _ALONE
    return content.date, content.date_source


def with_name(date: datetime.date | None, source: str, name: str) -> Dated:
    """What `stated_date` gave, or the date in the file's name where that counts for more."""
    if date and (source in _DECLARED or source == _LABELLED):
        return date, source
    if "20" not in name and "19" not in name:
        return date, source
    written = written_dates(name.replace("_", " ")) if _YEAR.search(name) else []
    dates = [found for found in written if found.has_century]
    if days := [found.readings for found in dates if found.has_day]:
        return (days[0][0], _NAME) if len(days[0]) == 1 else (date, source)
    for compact in _COMPACT.finditer(name):
        day = date_of(int(compact[1]), int(compact[3]), int(compact[4]))
        if day and day <= datetime.date.today():  # else it is some other number
            return day, _NAME
    month = dates[0].readings[0] if dates else None
    if numeric := _YEAR_AND_MONTH.search(name):
        year, number = int(numeric[1]), int(numeric[2])
        if number != (year + 1) % 100:  # 2011-12 may be two years
            month = date_of(year, number, 1)
    # A month is too little to overrule a day that the text states.
    is_known = source == _ALONE or _is_in_month(date, month)
    return (month, _NAME) if month and not is_known else (date, source)


def _is_in_month(date: datetime.date | None, first_day: datetime.date | None) -> bool:
    return date is not None and date.replace(day=1) == first_day


def _is_label(before: str) -> bool:
    """Unlike a label, a sentence that ends in "date" is long, in lower case, and has no colon."""
    label = _LABEL.search(before[-60:])
    if label is None:
        return False
    cell = re.split(r"\s\s|\t|\|", before.strip(" \t|"))[-1]
    return ":" in label[0] or label[0][0].isupper() or (cell[:1].isupper() and cell.count(" ") < 3)


def _stands_alone(date: WrittenDate, before: str, after: str) -> bool:
    if not date.has_day:
        return not before.strip() and not after.strip()
    if not date.has_century and ":" not in after:  # 1.10.12 may be a version
        return False
    is_clause = len([word for word in before.split() if word.isalpha() and word.islower()]) > 2
    if is_clause or not _BEFORE_ALONE.fullmatch(before):
        return False
    return _AFTER_ALONE.fullmatch(after) is not None


def _settled(date: WrittenDate, others: list[WrittenDate]) -> datetime.date | None:
    """01/02/2024 is settled if the document's other dates, like 23/02/2024, show their order."""
    if len(date.readings) == 1:
        return date.readings[0]
    orders = {other.day_first for other in others if other.day_first is not None}
    return date.readings[0 if orders.pop() else 1] if len(orders) == 1 else None


def _lines_with_dates(text: str) -> list[tuple[int, int]]:
    """The short lines near the top that may hold a date, judging by its year."""
    lines: list[tuple[int, int]] = []
    position: i64 = 0
    top: i64 = min(len(text), _TOP)
    while position < top:
        code: i32 = ord(text[position])
        if 48 <= code <= 57 and _may_be_year(text, position):
            start = text.rfind("\n", 0, position) + 1
            end = text.find("\n", position, start + _LONGEST_LINE + 1)
            if end < 0:
                end = len(text)
            if end - start <= _LONGEST_LINE:
                if not _is_sentence(text, start, end):
                    lines.append((start, end))
                position = end
        position += 1
    return lines


def _is_sentence(text: str, start: i64, end: i64) -> bool:
    """Whether a line has too many words in lower case to be a label or a place with its date."""
    words = 0
    for position in range(start, end - 1):
        if ord(text[position]) == ord(":"):
            return False
        if ord(text[position]) == ord(" ") and 97 <= ord(text[position + 1]) <= 122:
            words += 1
    return words > _MOST_SMALL_WORDS


def _may_be_year(text: str, position: i64) -> bool:
    if not _is_digit(text, position + 1) or _is_digit(text, position - 1):
        return False
    if _is_digit(text, position + 2):
        is_year = _is_digit(text, position + 3) and text[position : position + 2] in ("19", "20")
        return is_year and (
            _follows_day_or_month(text, position) or _opens_date(text, position + 4)
        )
    if position < 4 or text[position - 1] not in "./-":
        return False
    return text[position - 1] in text[max(position - 5, 0) : position - 2]


def _follows_day_or_month(text: str, end: i64) -> bool:
    """Most years in a text stand in a phrase like "in 1987", and are not worth nine patterns."""
    limit: i64 = max(end - 20, 0)
    while end > limit and not isalnum(ord(text[end - 1])):
        end -= 1
    start = end
    while start > limit and isalpha(ord(text[start - 1])):
        start -= 1
    word = text[start:end]
    return _is_digit(text, start - 1) or word in ("de", "del") or month_of(word) > 0


def _opens_date(text: str, year_end: i64) -> bool:
    following = text[year_end : year_end + 20].lstrip("-/._ 年년")
    return following[:1].isdigit() or month_of(_first_word(following)) > 0


def _first_word(text: str) -> str:
    end = 0
    while end < len(text) and isalpha(ord(text[end])):
        end += 1
    return text[:end]


def _is_digit(text: str, position: i64) -> bool:
    return 0 <= position < len(text) and 48 <= ord(text[position]) <= 57
