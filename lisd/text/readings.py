"""The words in one chunk of plain text: its main reading, and the others a person may search for.

Patterns run on the chunk's shape, and positions carry over to the chunk itself.
"""

# mypyc: compile

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Final

from mypy_extensions import i32, i64

from lisd.text.characters import MARK, SYMBOL, UNSPACED, lower, shape

Span = tuple[int, int, str]
_Found = list[tuple[int, int, str | None]]  # matches of `_WORD`, each with its group

# Compiled on first use: a query of plain words needs none of them.
_INSIDE = f"[A-Za-z0-9{MARK}]"
_WORD = rf"""(?x)
      (?P<unspaced> {UNSPACED} [{UNSPACED}{MARK}]*+ )
    | (?P<grouped> (?<!\d[.,']) \d{{1,3}} (?:[,']\d{{3}})++ (?:\.\d++)?+ (?![.,']?\d) {_INSIDE}*+ )
    | (?P<decimal> (?<!\d\.) \d++ \. \d++ (?!\.\d) {_INSIDE}*+ )
    | [A-GJQa-gjq] \# (?![A-Za-z{MARK}])  # notes, and languages named like them
    | [A-Za-z0-9] {_INSIDE}*+
      (?: (?<=[A-Za-z]) \+\+ (?![A-Za-z+]) | (?<=[nN]) '[tT] (?!{_INSIDE}) )?
"""
_PART = rf"\d+(?:\.\d+)?|(?:[A-Z]{MARK}*+)+(?![a-z])|[A-Za-z][a-z{MARK}]*"
_CHARACTER = f"{UNSPACED}{MARK}*"
_DOTTED = r"(?<!\d)\d++(?:\.\d++)++"
_DOT_GROUPED = r"\d{1,3}(?:\.\d{3})+"
_DECIMAL_COMMA = rf"(?<![\d.,])(?:{_DOT_GROUPED}|\d{{4,9}}),(\d\d?)(?![\d.,]*\d)"

_compiled = cache(re.compile)

_JOINERS: Final = ("-", "'", "`", "_", "&")
_CLITICS: Final = ("s", "d", "m", "ll", "re", "ve")  # she'd is not shed
_MOST_PARTS: Final = 8  # a word with more is a hash or encoded data
_LONGEST_COMPOUND: Final = 200
_MOST_JOINED: Final = 5  # an ISBN
_FEWEST_DIGITS: Final = 7  # a telephone number; 1-2 is not 12


def main_reading(text: str) -> list[Span]:
    """The words in order. Symbols count only where there is nothing else, as in `5 €`."""
    kinds = shape(text)
    return _main_reading(text, kinds, _find(kinds))


def readings(text: str) -> tuple[list[Span], list[list[Span]]]:
    """The main reading, and the runs of words that it hides."""
    kinds = shape(text)
    found = _find(kinds)
    main, others = _main_reading(text, kinds, found), _other_readings(text, kinds, found)
    if found and SYMBOL in kinds:
        others.append(_with_symbols(text, kinds, main))
    return main, others


def _find(kinds: str) -> _Found:
    """The pattern is tried only where more than a run of letters and digits may match."""
    found: _Found = []
    start: i64 = 0
    while start < len(kinds):
        end = start
        while end < len(kinds) and _is_alphanumeric(ord(kinds[end])):
            end += 1
        if _may_go_on(kinds, start, end) and (match := _compiled(_WORD).match(kinds, start)):
            end = match.end()
            found.append((start, end, match.lastgroup))
        elif end > start:
            found.append((start, end, None))
        start = max(end, start + 1)
    return found


def _is_alphanumeric(code: i32) -> bool:
    return ord("a") <= code <= ord("z") or ord("A") <= code <= ord("Z") or 48 <= code <= 57


def _is_digit(kinds: str, at: i64) -> bool:
    return at < len(kinds) and 48 <= ord(kinds[at]) <= 57


def _may_go_on(kinds: str, start: i64, end: i64) -> bool:
    """Whether `_WORD` may take the character after this run, which may be empty."""
    following: i32 = ord(kinds[end]) if end < len(kinds) else 0
    if end == start:
        return following == ord(UNSPACED)
    if following == ord(".") or following == ord(","):
        return _is_digit(kinds, start) and _is_digit(kinds, end + 1)
    return following in (ord("'"), ord("#"), ord("+"), ord(MARK))


def _main_reading(text: str, kinds: str, found: _Found) -> list[Span]:
    words: list[Span] = []
    for start, end, group in found:
        if group is None or group == "decimal":
            words.append((start, end, lower(text[start:end])))
        elif group == "grouped":
            words.append((start, end, lower(_ungrouped(text[start:end]))))
        else:
            words += _bigrams(text, kinds, start, end)
    return words if found else list(_matches(SYMBOL, text, kinds))


def _other_readings(text: str, kinds: str, found: _Found) -> list[list[Span]]:
    runs: list[list[Span]] = []
    compound: list[Span] = []
    for start, end, group in found:
        if group == "unspaced":
            if kinds.count(UNSPACED, start, end) > 1:
                runs.append(list(_characters(text, kinds, start, end)))
            continue
        word = start, end, lower(text[start:end])
        if compound and (group or not _continues(compound[-1], word, kinds)):
            runs += _joined(compound)
            compound = []
        if not group:
            compound.append(word)
        elif "." in word[2]:  # 2024 in 2024.03
            point = kinds.index(".", start)
            runs.append([(start, point, _ungrouped(text[start:point]))])
        if simple_word_end(kinds, start, end) != end:
            runs += _parts(text, kinds, start, end)
    runs += _joined(compound)
    if _is_between_digits(ord("."), kinds):
        runs += _dotted_numbers(text, kinds)
    if _is_between_digits(ord(","), kinds) and (amount := _compiled(_DECIMAL_COMMA).search(kinds)):
        runs += _amounts(text, amount.start(), amount.start(1) - 1, amount.end())
    return runs


def _is_between_digits(sign: i32, kinds: str) -> bool:
    for at in range(1, i64(len(kinds))):
        if ord(kinds[at]) == sign and _is_digit(kinds, at - 1) and _is_digit(kinds, at + 1):
            return True
    return False


def simple_word_end(text: str, start: i64, end: i64) -> i64:
    """Most chunks are one ASCII word with no other reading. For any other, returns `start`."""
    if end > start and (ord(text[end - 1]) == ord(",") or ord(text[end - 1]) == ord(".")):
        end -= 1
    small: i64 = 0
    capitals: i64 = 0
    digits: i64 = 0
    for at in range(start, end):
        code: i64 = ord(text[at])
        if ord("a") <= code <= ord("z"):
            small += 1
        elif ord("A") <= code <= ord("Z") and small == 0:
            capitals += 1
        elif ord("0") <= code <= ord("9"):
            digits += 1
        else:
            return start
    return start if 0 < digits < end - start or (small > 0 and capitals > 1) else end


def _with_symbols(text: str, kinds: str, main: list[Span]) -> list[Span]:
    """§535 and 5€ also read as they would with a space."""
    symbols = list(_matches(SYMBOL, text, kinds))
    return sorted(symbols + main) if len(main) < 3 else symbols


def _amounts(text: str, start: int, comma: int, end: int) -> Iterator[list[Span]]:
    """1.234,56 and 1234,56 read as each other, and as 1234.56."""
    whole, cents = text[start:comma].replace(".", ""), (comma + 1, end, text[comma + 1 : end])
    yield [(start, end, f"{whole}.{cents[2]}")]
    if "." in text[start:comma]:
        yield [(start, comma, whole), cents]
    else:
        groups = ".".join([whole[max(at - 3, 0) : at] for at in range(len(whole), 0, -3)][::-1])
        yield [*[(start, comma, word) for _, _, word in main_reading(groups)], cents]


def _ungrouped(number: str) -> str:
    return number.replace(",", "").replace("'", "")


def _matches(pattern: str, text: str, kinds: str) -> Iterator[Span]:
    for match in _compiled(pattern).finditer(kinds):
        yield match.start(), match.end(), lower(text[match.start() : match.end()])


def _characters(text: str, kinds: str, start: int, end: int) -> Iterator[Span]:
    for match in _compiled(_CHARACTER).finditer(kinds, start, end):
        first, last = match.span()
        yield first, last, text[first:last]


def _bigrams(text: str, kinds: str, start: int, end: int) -> Iterator[Span]:
    """Overlapping pairs of characters, so that any stretch of the text is a phrase.

    A character that touches a word of another script also stands alone, as it does when a
    query begins or ends with it: 3月 in 今年3月份.
    """
    characters = _characters(text, kinds, start, end)
    previous = next(characters)
    before = kinds[start - 1 : start]
    if previous[1] == end or before.isalnum() or before == MARK:
        yield previous
    for character in characters:
        yield previous[0], character[1], previous[2] + character[2]
        previous = character
    if previous[0] != start and kinds[end : end + 1].isalnum():
        yield previous


def _parts(text: str, kinds: str, start: int, end: int) -> list[list[Span]]:
    """What getName, 10kg, notepad++ and 12,345 (two cells of a table, perhaps) are made of."""
    if end - start > _LONGEST_COMPOUND:
        return []
    if kinds[end - 1] in "+#" and end - start <= len("c++"):
        return []  # C++ is not C
    if kinds[end - 2] == "'" and kinds[end - 1] in "tT":
        return [[(start, end, lower(text[start:end].replace("'", "")))]]
    shapes: list[str] = _compiled(_PART).findall(kinds, start, end)
    if len(shapes) > _MOST_PARTS:
        return []
    parts, last = [], start
    for part in shapes:
        first = kinds.find(part, last)
        last = first + len(part)
        parts.append((first, last, lower(text[first:last])))
    runs = [parts] if len(parts) > 1 or last < end else []
    if len(parts) > 2 and kinds[end - 1] == "+":
        runs.append([(start, end - 2, lower(text[start : end - 2]))])
    return runs


def _continues(previous: Span, word: Span, kinds: str) -> bool:
    gap = kinds[previous[1]]
    if word[0] != previous[1] + 1 or previous[2][-1] in "+#" or word[2][-1] in "+#":
        return False
    if gap == ".":  # U.S.A., Ph.D.
        pair = previous[2] + word[2]
        return len(pair) <= 3 and pair.isalpha()
    return gap in _JOINERS and not (gap in "'`" and word[2] in _CLITICS)


def _joined(compound: list[Span]) -> list[list[Span]]:
    """e-mail, O'Brien, U.S.A. and 555-1234 as one word."""
    runs: list[list[Span]] = []
    if 2 <= len(compound) <= _MOST_JOINED:
        word = "".join([part[2] for part in compound])
        if len(word) >= _FEWEST_DIGITS or not word.isdecimal():
            runs.append([(compound[0][0], compound[-1][1], word)])
    if len(compound) > 2:
        for at in range(1, len(compound)):
            left, right = compound[at - 1], compound[at]
            word = left[2] + right[2]
            if len(word) > 3 and not word.isdecimal():
                runs.append([(left[0], right[1], word)])
    return runs


def _dotted_numbers(text: str, kinds: str) -> Iterator[list[Span]]:
    """1.2.3 in v1.2.3, 3.11 in python3.11 and in 3.11.7, and 1000000 for 1.000.000."""
    for match in _compiled(_DOTTED).finditer(kinds):
        start, end = match.span()
        parts = _matches(r"\d+", text[start:end], match.group())
        numbers = [(start + first, start + last, digits) for first, last, digits in parts]
        before = kinds[start - 1 : start]
        ends_word = before.isalpha() or before == MARK
        if ends_word and len(numbers) > 2:
            yield numbers
        if ends_word or len(numbers) > 2:
            for left, right in pairwise(numbers):
                yield [(left[0], right[1], f"{left[2]}.{right[2]}")]
        if text[start] != "0" and _compiled(_DOT_GROUPED).fullmatch(match.group()):
            yield [(start, end, text[start:end].replace(".", ""))]
