"""What each character is to a reader: its plain form, its kind and its form without accents."""

# mypyc: compile

import re
from collections.abc import Callable
from typing import Final
from unicodedata import category, decimal, decomposition, normalize

# In a shape, these stand for the kinds of character that ASCII has no example of.
MARK: Final = "¨"
UNSPACED: Final = "¤"
SYMBOL: Final = "§"

_UNSPACED_SCRIPTS = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1100, 0x11FF),  # Hangul has spaces, but none between a noun and its particle
    (0x1780, 0x17FF),  # Khmer
    (0x1950, 0x19DF),  # Tai Le, New Tai Lue
    (0x1A20, 0x1AAF),  # Tai Tham
    (0x1B00, 0x1B7F),  # Balinese
    (0x3000, 0xA4CF),  # kana, Bopomofo, Han, Yi
    (0xA980, 0xA9DF),  # Javanese
    (0xAC00, 0xD7FF),  # Hangul
    (0xF900, 0xFAFF),  # Han
    (0xFF66, 0xFF9F),  # narrow kana
    (0x20000, 0x3FFFF),  # Han
)
# Besides the format characters: fillers, variation selectors and the Arabic stretching stroke.
_INVISIBLE = (
    (0x034F, 0x034F),
    (0x0640, 0x0640),
    (0x115F, 0x1160),
    (0x180B, 0x180F),
    (0x3164, 0x3164),
    (0xFE00, 0xFE0F),
    (0xFFA0, 0xFFA0),
    (0xE0100, 0xE01EF),
)
_DECORATION = ((0x2500, 0x25FF), (0xFFFC, 0xFFFD))  # boxes, bullets, stand-ins for lost content
# Marks that people leave out when they type. Those of Indic scripts, Thai and kana are spelling.
_OPTIONAL_MARKS = (
    (0x0300, 0x036F),
    (0x0483, 0x0489),
    (0x0591, 0x06FF),  # Hebrew and Arabic vowel points
    (0x1AB0, 0x1AFF),
    (0x1DC0, 0x1DFF),
    (0x20D0, 0x20FF),
    (0xFE20, 0xFE2F),
)
_PUNCTUATION = {
    **dict.fromkeys("‘’ʼʻʹ′＇׳״", "'"),
    **dict.fromkeys("´¨¸¯ˆˇ˘˙˚˛˜˝", "`"),  # PDFs made by TeX put an accent beside its letter
    **dict.fromkeys("‐‑·", "-"),
    "♯": "#",
    "٫": ".",
    "٬": ",",
}
_BASE_LETTERS = {
    **dict(zip("øłđðħıŧəɛɔŋɓɗƙ", "olddhiteeonbdk", strict=True)),
    **dict(zip("æœþ", ("ae", "oe", "th"), strict=True)),
    **{letter: letter for letter in "йїў"},  # letters of their own, which nobody types bare
    # Arabic and Persian keyboards differ in alef, yeh, kaf and heh.
    **dict(zip("\u0671\u0649\u06cc\u06a9\u0629", "\u0627\u064a\u064a\u0643\u0647", strict=True)),
}


class _Table(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = self._rule(chr(code))
        return self[code]


def _within(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    code = ord(character)
    return any(first <= code <= last for first, last in ranges)


def _plain(character: str) -> str:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    if category(character) == "Cf" or _within(character, _INVISIBLE):
        return ""
    plain = normalize("NFKC", character)
    if decomposition(character).startswith("<fraction>"):
        return f" {plain} "  # 1½ is not 11/2
    if category(character) == "So" and len(plain) > 1:
        return " " if character in "™℠" else f" {plain} "  # 5㎏, but Lego™ bricks
    return plain


def _kind(character: str) -> str:
    if character.isascii():
        return character
    kind = category(character)
    if kind[0] == "M":
        return MARK
    if kind == "Nd":
        return "0"
    if kind[0] in "LN" or kind == "Cn":  # unassigned: perhaps a letter newer than this Python
        if _within(character, _UNSPACED_SCRIPTS):
            return UNSPACED
        if kind == "Cn":
            return SYMBOL if ord(character) >> 12 == 0x1F else " "
        return "X" if character.isupper() else "x"
    if (kind in ("Sc", "Sm", "So") or character in "§¶") and not _within(character, _DECORATION):
        return SYMBOL
    return " "


def _bare(character: str) -> str:
    if character in _BASE_LETTERS:
        return _BASE_LETTERS[character]
    if character.isdecimal():
        return str(decimal(character))
    if category(character)[0] not in "LM":
        return character
    kept = [
        _BASE_LETTERS.get(part, part)
        for part in normalize("NFD", character)
        if not (category(part)[0] == "M" and _within(part, _OPTIONAL_MARKS))
    ]
    return normalize("NFC", "".join(kept))


_PLAIN = _Table(_plain)
_VISIBLE = _Table(lambda character: character if _plain(character) else " ")
_KINDS = _Table(_kind)
_BARE = _Table(_bare)
_MOST_MARKS = 30


def plain(text: str) -> str:
    """The text in compatibility form, without invisible characters. Case is kept."""
    if text.isascii():
        return text
    text = text.translate(_PLAIN)
    kinds = shape(text)
    if MARK * _MOST_MARKS in kinds:  # normalising a pile of marks takes quadratic time
        kept = re.finditer(f"([^{MARK}]*+{MARK}{{0,{_MOST_MARKS}}}){MARK}*", kinds)
        text = "".join(text[match.start() : match.end(1)] for match in kept)
    return normalize("NFC", text)


def origins(text: str) -> list[int]:
    """For each position in `plain(text)`, and for its end, the position in `text`."""
    found: list[int] = []
    start = 0
    for end in range(1, len(text) + 1):
        if end == len(text) or not _attaches(text[end]):
            found += [start] * len(plain(text[start:end]))
            start = end
    return [*found, len(text)]


def _attaches(character: str) -> bool:
    first = _PLAIN[ord(character)][:1]
    return shape(first) in ("", MARK) or "\u1161" <= first <= "\u11ff"  # Hangul vowels and finals


def gaps_shown(text: str) -> str:
    """The text with a space for each invisible character."""
    return text if text.isascii() else text.translate(_VISIBLE)


def shape(text: str) -> str:
    """The text with one stand-in for each kind of character beyond ASCII.

    A letter is `x` or `X` and a digit `0`, so a small pattern serves for every script.
    """
    return text if text.isascii() else text.translate(_KINDS)


def lower(word: str) -> str:
    """A plain word, case-folded."""
    if word.isascii():
        return word.lower()
    return normalize("NFC", word.casefold().replace("i\u0307", "i"))  # Turkish İ


def fold(word: str) -> str:
    """A word without the accents that people leave out when they search. Never empty."""
    return word if word.isascii() else word.translate(_BARE) or word
