# mypyc: compile
"""The passage of a text that best shows why it matched."""

from typing import Final

from mypy_extensions import i64

WIDTH: Final = 150
_LEAD: Final = 40  # characters before the first match
_MOST_MATCHES: Final = 12  # of one word, when choosing a passage
_UNSPACED: Final = 0xE00  # from Thai on, a script may run its words together

Match = tuple[int, int, int]
"""Its start, its end, and which word of the query it is."""


class Needle:
    def __init__(self, text: str, word: int, is_prefix: bool) -> None:
        self.text = text
        self.word = word
        self.is_prefix = is_prefix


def _continues(text: str, position: i64) -> bool:
    if not 0 <= position < len(text):
        return False
    character = text[position]
    return character.isalnum() and ord(character) < _UNSPACED


def find_matches(text: str, needles: list[Needle], start: i64) -> list[Match]:
    """Those that a plain search in lower case finds, in order."""
    lowered = text.lower()
    if len(lowered) != len(text):
        lowered = text.replace("İ", "i").lower()
    matches: list[Match] = []
    for needle in needles:
        position: i64 = lowered.find(needle.text, start)
        most = len(matches) + _MOST_MATCHES
        while position >= 0 and len(matches) < most:
            end = position + len(needle.text)
            while needle.is_prefix and _continues(lowered, end):
                end += 1
            if not (_continues(lowered, position - 1) or _continues(lowered, end)):
                matches.append((position, end, needle.word))
            position = lowered.find(needle.text, end)
    matches.sort()
    return matches


def best_start(matches: list[Match]) -> int:
    """Where most of the query's words come closest together."""
    best, best_merit = matches[0][0], 0
    for first in range(len(matches)):
        start = matches[first][0]
        seen, merit = 0, 0
        for index in range(first, len(matches)):
            _, end, word = matches[index]
            if end - start > WIDTH - _LEAD:
                break
            if not seen >> word & 1:
                seen |= 1 << word
                merit += 4 * WIDTH - (end - start if index > first else 0)
        if merit > best_merit:
            best, best_merit = start, merit
    return best


def passage(text: str, position: i64, earliest: i64) -> str:
    """About WIDTH characters of whole words around a position, on one line."""
    start = max(position - _LEAD, earliest)
    while start > earliest and start < position and not text[start - 1].isspace():
        start += 1
    found = " ".join(text[start : start + 2 * WIDTH].split())
    lead = "… " if text[max(earliest, start - _LEAD) : start].strip() else ""
    if len(found) <= WIDTH:
        return lead + found
    end = found.rfind(" ", WIDTH - _LEAD, WIDTH)
    return lead + found[: WIDTH if end < 0 else end] + " …"
