# mypyc: compile
"""The passage of a text that best shows why it matched."""

from typing import Final

from librt.strings import StringWriter, isspace
from librt.vecs import append, vec
from mypy_extensions import i32, i64

WIDTH: Final = 150
_LEAD: Final = 40  # characters before the first match
_MOST_MATCHES: Final = 12  # of one word, when choosing a passage
_UNSPACED: Final = 0xE00  # from Thai on, a script may run its words together

Highlights = tuple[tuple[int, int], ...]
Match = tuple[int, int, int]
"""Its start, its end, and which word of the query it is."""


class Needle:
    """The start of some words, and the ways in which they go on. None allows any."""

    def __init__(self, text: str, word: int, endings: list[str] | None) -> None:
        self.text = text
        self.word = word
        self.endings = endings


def needles_of(spellings: list[str], word: int) -> list[Needle]:
    """One search for `export` also finds `exports` and `exported`."""
    needles: list[Needle] = []
    endings: list[str] = []
    for spelling in sorted(set(spellings)):
        if not (needles and spelling.startswith(needles[-1].text)):
            endings = []
            needles.append(Needle(spelling, word, endings))
        endings.insert(0, spelling[len(needles[-1].text) :])  # `c++` before `c`
    return needles


def _continues(text: str, position: i64) -> bool:
    if not 0 <= position < len(text):
        return False
    character = text[position]
    return character.isalnum() and ord(character) < _UNSPACED


def _word_end(text: str, position: int, endings: list[str] | None) -> int:
    """Zero if the word goes on in another way."""
    if endings is None:
        while _continues(text, position):
            position += 1
        return position
    for ending in endings:
        end = position + len(ending)
        if text[position:end] == ending and not _continues(text, end):
            return end
    return 0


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
            stem_end = position + len(needle.text)
            end = _word_end(lowered, stem_end, needle.endings)
            if end and not _continues(lowered, position - 1):
                matches.append((position, end, needle.word))
            position = lowered.find(needle.text, max(end, stem_end))
    matches.sort()
    return matches


def _best_start(matches: list[Match]) -> i64:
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


def passage(text: str, matches: list[Match], earliest: i64) -> tuple[str, Highlights]:
    """About WIDTH characters of whole words on one line, and where the matches stand in them."""
    focus = _best_start(matches) if matches else earliest
    start = max(focus - _LEAD, earliest)
    while earliest < start < focus and not isspace(ord(text[start - 1])):
        start += 1
    line = StringWriter()
    if text[max(earliest, start - _LEAD) : start].strip():
        line.write("… ")
    places = vec[i64](capacity=2 * WIDTH)  # in the line, of each character from `start` on
    spaced = True
    for position in range(start, i64(len(text))):
        code = ord(text[position])
        is_space = isspace(code)
        if len(line) >= (WIDTH - 12 if is_space and not spaced else WIDTH):
            line.write("" if text[position : position + _LEAD].isspace() else " …")
            break
        places = append(places, len(line))
        if not (is_space and spaced):
            line.append(i32(32 if is_space else code))
        spaced = is_space
    shown = [
        (int(places[first - start]), int(places[min(last - start, len(places)) - 1]) + 1)
        for first, last, _ in matches
        if start <= first < start + len(places)
    ]
    return line.getvalue().rstrip(), merged(shown)


def merged(spans: list[tuple[int, int]]) -> Highlights:
    """Sorted spans, without overlaps."""
    kept: list[tuple[int, int]] = []
    for start, end in spans:
        if kept and start <= kept[-1][1]:
            kept[-1] = kept[-1][0], max(end, kept[-1][1])
        else:
            kept.append((start, end))
    return tuple(kept)
