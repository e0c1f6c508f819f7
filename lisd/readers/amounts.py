"""The sums of money that a text states: numbers with a currency before or after them."""

# mypyc: compile

import re
from typing import Final

from librt.strings import isalpha
from mypy_extensions import i32, i64

from lisd.model.values import FieldValue, Outline
from lisd.readers.outlining import is_within

MOST_AMOUNTS: Final = 10_000  # different ones in a document

_SIGNS: Final = "$€£¥₹₽₺₴₩₪₫₱฿円元￥"
_CODES: Final = """
    USD EUR GBP CHF JPY CNY RMB AUD NZD SEK NOK DKK ISK PLN CZK HUF RON BGN RUB UAH INR BRL MXN ZAR
    SGD HKD KRW ILS AED THB MYR IDR TWD kr Kr zł Kč Rs SFr
"""
_NAMES: Final = """
    euro euros Euro Euros EURO eur usd gbp chf dollar dollars Dollar Dollars dlr dlrs yen Yen yuan
    francs Franken kronor kroner kronen Kronen złotych lei rupees pesos reais руб рублей грн евро
"""
# "PHP 8" and "Fr. 14" are no sums, so these count only beside a number with cents or thousands.
_DOUBTFUL: Final = frozenset(("CAD", "PHP", "TRY", "TL", "RM", "DM", "Fr", "Ft"))
_BEFORE: Final = frozenset((*_SIGNS, *_CODES.split(), *_DOUBTFUL))
_AFTER: Final = _BEFORE | frozenset(_NAMES.split())
_SCALES: Final = {
    word: 10**zeros
    for zeros, words in (
        (3, "k K thousand Tsd"),
        (6, "m M mn mln million millions Million Millionen Mio millones milioni miljoen"),
        (
            9,
            "B bn bln billion Billion Mrd Milliarde Milliarden milliard milliards miliardi miljard",
        ),
        (12, "trillion Trillion"),
    )
    for word in words.split()
}
_NUMBER: Final = re.compile(
    r"""(?P<whole>
          [1-9]\d{0,2} (?P<mark>[,.'’\ \u00a0\u202f\u2009]) \d{3} (?:(?P=mark)\d{3}){0,4}
        | [1-9]\d? (?:,\d\d){1,4} ,\d{3}  # lakhs
        | \d{1,15}
    ) (?: [.,] (?: (?P<part>\d{1,6}) | [-–—]{1,2} ) )? (?![.,]?\d)""",
    re.VERBOSE,
)
_MOST_SPACES: Final = 12  # in a column, the currency may stand at the left and the sum at the right
_LONGEST_WORD: Final = 11
_LONGEST_NUMBER: Final = 200
# Each is tried where a number starts: $12.50, $ 1,200, $3k and 12,50 $; and then also $20.
_SURELY_DOLLARS: Final = re.compile(
    r"(?:(?<=\$)|(?<=\s))(?:\d+(?:,\d{3})*\.\d\d|\d{1,3}(?:,\d{3})+|[\d.]+[kKM]\b)(?! ?\$|\d)"
    r"|[\d ]+,\d\d\s?\$"
)
_LIKELY_DOLLARS: Final = re.compile(r"(?<=\$)(?:\d[\d.,]*\d|\d [mb]illion)(?![\w.,]*[$^\\=])")
_CODE_FOLLOWS: Final = re.compile(r" ?[\\{}#$]| = \{|(?<=\$)[A-Za-z%]")
_VARIABLE: Final = re.compile(r"\$(?<!\w\$)(?:[A-Za-z_\\{(#@]|\d\S*\$(?!\d))")


class _Dollars:
    """Tells sums from the variables of shells and the formulas of TeX: `$1`, `$k=6$`."""

    def __init__(self, text: str, outline: Outline) -> None:
        self._text = text
        self._code = outline.not_prose
        self._has_variables: bool | None = None  # in its prose; few texts need asking

    def are_at(self, position: i64) -> bool:
        """Of a number with a dollar sign before or after it."""
        if _SURELY_DOLLARS.match(self._text, position):
            return True
        if is_within(self._code, position):
            return False
        if _LIKELY_DOLLARS.match(self._text, position):
            return True
        if self._has_variables is None:
            signs = _VARIABLE.finditer(self._text)
            self._has_variables = any(not is_within(self._code, sign.start()) for sign in signs)
        return not self._has_variables


def amounts(text: str, outline: Outline) -> tuple[FieldValue, ...]:
    """The field `amount`: each sum once, without its sign and whatever its currency."""
    sums: dict[float, None] = {}
    position: i64 = 0
    taken: i64 = 0  # the end of the last sum, whose currency cannot serve the next one too
    length: i64 = len(text)
    dollars = _Dollars(text, outline)
    while position < length:
        code: i32 = ord(text[position])
        if not 48 <= code <= 57:
            position += 1
            continue
        end = _end_of_figures(text, position)
        before = _currency_before(text, position, taken)
        word = _word_at(text, _past_spaces(text, end))
        if before or word in _AFTER or word in _SCALES:
            value, sum_end = _sum_at(text, position, before)
            if sum_end and ((before or text[sum_end - 1]) != "$" or dollars.are_at(position)):
                sums[value] = None
                position = taken = sum_end
                if len(sums) == MOST_AMOUNTS:
                    break
                continue
            end = position + len(text[position:end].split()[0])  # as in "14.02.2024 250,00 €"
        position = end
    return tuple([FieldValue("amount", value, "text") for value in sums])


def _sum_at(text: str, start: i64, currency: str) -> tuple[float, i64]:
    """The sum whose number starts there, and its end; 0 for the end if there is none."""
    number = _NUMBER.match(text, start)
    if number is None or (not currency and start > 0 and _is_letter(ord(text[start - 1]))):
        return 0.0, 0
    end: i64 = number.end()
    word_start = _past_spaces(text, end)
    word = _word_at(text, word_start)
    scale = _SCALES.get(word, 1) if len(word) > 1 or word_start == end else 1
    if scale > 1:
        end = word_start + len(word)
        word_start = _past_spaces(text, end + 1 if text[end : end + 1] == "." else end)
        word = _word_at(text, word_start)
    is_bare = number[0].isdigit()
    if not currency:
        currency, end = word, word_start + len(word)
        if currency not in _AFTER or (currency in _BEFORE and _opens_sum(text, end, is_bare)):
            return 0.0, 0
        if is_bare and _CODE_FOLLOWS.match(text, end):
            return 0.0, 0  # the number of a line in a listing
    elif scale == 1 and word_start == end and (word == "$" or (word.isascii() and word.isalpha())):
        return 0.0, 0  # as in $2x$
    if is_bare and currency in _DOUBTFUL:
        return 0.0, 0
    whole, part = number["whole"], number["part"] or "0"
    # 1.250 € is thousands, but $3.499 and 1.250 million are not.
    if whole.count(".") == 1 and not number["part"] and (scale > 1 or currency in ("$", "£")):
        whole, part = whole.split(".")
    return round(float(re.sub(r"\D", "", whole) + "." + part) * scale, 6), end


def _opens_sum(text: str, currency_end: i64, follows_bare_number: bool) -> bool:
    """Whether a currency between two numbers belongs to the second, as in "2 $5" or "7 € 9,50"."""
    start = _past_spaces(text, currency_end)
    number = _NUMBER.match(text, start)
    if number is None:
        return False
    if start == currency_end:
        return True
    has_its_own = _word_at(text, _past_spaces(text, number.end())) in _AFTER
    return not has_its_own and follows_bare_number and not number[0].isdigit()


def _end_of_figures(text: str, position: i64) -> i64:
    """Past all that could belong to the number that starts there."""
    length: i64 = len(text)
    limit: i64 = min(length, position + _LONGEST_NUMBER)
    while position < limit:
        code: i32 = ord(text[position])
        if not 48 <= code <= 57:
            following: i32 = ord(text[position + 1]) if position + 1 < length else 0
            if code == ord(",") or code == ord("."):
                if following == ord("-") or following == ord("–") or following == ord("—"):
                    return position + (3 if text[position + 2 : position + 3] == "-" else 2)
            elif not (_is_space(code) or code == ord("'") or code == ord("’")):
                break
            if not 48 <= following <= 57 or (_is_space(code) and not _is_group(text, position + 1)):
                break
        position += 1
    return position


def _is_group(text: str, start: i64) -> bool:
    """Whether exactly three digits start there, as in 1 250 but not in "2 84,50"."""
    return text[start : start + 3].isdigit() and not text[start + 3 : start + 4].isdigit()


def _currency_before(text: str, end: i64, limit: i64) -> str:
    if end > limit and ord(text[end - 1]) == ord("-"):
        end -= 1
    limit = max(limit, end - _MOST_SPACES - _LONGEST_WORD)
    while end > limit and _is_space(ord(text[end - 1])):
        end -= 1
    has_stop = end > limit and ord(text[end - 1]) == ord(".")
    if has_stop:
        end -= 1
    start = end
    while start > limit and _is_letter(ord(text[start - 1])):
        start -= 1
    if start == end and start > limit:
        start -= 1
    if end - start > 3:
        return ""
    word = text[start:end]
    return word if word in _BEFORE and (not has_stop or word in ("Fr", "SFr", "kr", "Rs")) else ""


def _past_spaces(text: str, position: i64) -> i64:
    """A line may be wrapped inside a sum, but only before a word in lower case."""
    limit: i64 = min(len(text), position + _MOST_SPACES)
    while position < limit and _is_space(ord(text[position])):
        position += 1
    if position + 1 < limit and ord(text[position]) == 10 and 97 <= ord(text[position + 1]) <= 122:
        position += 1
    return position


def _word_at(text: str, start: i64) -> str:
    """Its letters, or one other character."""
    end = start
    limit: i64 = min(len(text), start + _LONGEST_WORD)
    while end < limit and _is_letter(ord(text[end])):
        end += 1
    return text[start : max(end, start + 1)]


def _is_letter(code: i32) -> bool:
    return code < 0x0530 and isalpha(code)  # Latin, Greek or Cyrillic


def _is_space(code: i32) -> bool:
    return code == 32 or code == 9 or code == 0xA0 or code == 0x202F or code == 0x2009
