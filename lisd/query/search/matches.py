# mypyc: compile
"""Where a query's words and phrases stand in a text."""

from typing import Final, final

from librt.strings import isalnum
from mypy_extensions import i64

from lisd.model.values import Span
from lisd.query.search.wanted import Wanted
from lisd.store.occurrences import Occurrences
from lisd.text.words import analyse, spans

_MOST_SPELLINGS: Final = 64  # of one place, to be searched for one by one
_UNSPACED: Final = 0xE00  # from Thai on, a script may run its words together

_Word = tuple[int, int, int]
"""Its start, its end, and its place. The places of all phrases are numbered from the last, so
that a word is tried at a phrase's later place before it takes an earlier one, as in "so so"."""


@final
class Matches:
    """Whole phrases only: a word of a phrase is no match where it stands alone."""

    def __init__(self) -> None:
        self.phrases = Occurrences()
        self.words: list[Span] = []  # of those phrases

    def starts(self) -> list[int]:
        return sorted({int(start) for start in self.phrases.starts})


@final
class _Needle:
    """Some letters, and the ways in which a word goes on after them."""

    def __init__(self, text: str, place: int) -> None:
        self.text = text
        self.place = place
        self.endings: list[str] = []
        self.words: set[str] = set()  # instead of endings: the whole words that hold the letters

    def word_at(self, text: str, start: i64) -> tuple[i64, i64]:
        """The word around the letters at `start`. It ends at zero if it is none of those sought."""
        end: i64 = start + len(self.text)
        if self.words:
            while _continues(text, start - 1):
                start -= 1
            while _continues(text, end):
                end += 1
            return start, end if text[start:end] in self.words else 0
        if not (_continues(text, start - 1) and _continues(text, start)):
            for ending in self.endings:
                last: i64 = end + len(ending)
                if text[end:last] == ending and not (
                    _continues(text, last) and _continues(text, last - 1)
                ):
                    return start, last
        return start, 0


def _needles_of(spellings: set[str], typed: str, place: int) -> list[_Needle]:
    """One search for `export` also finds `exports` and `exported`."""
    if len(spellings) > _MOST_SPELLINGS:
        needle = _Needle(typed, place)
        needle.words = spellings
        return [needle]
    needles: list[_Needle] = []
    for spelling in sorted(spellings):
        if not (needles and spelling.startswith(needles[-1].text)):
            needles.append(_Needle(spelling, place))
        needles[-1].endings.insert(0, spelling[len(needles[-1].text) :])  # `c++` before `c`
    return needles


def _continues(text: str, position: i64) -> bool:
    if not 0 <= position < len(text):
        return False
    code = ord(text[position])
    return isalnum(code) and code < _UNSPACED


def _has_word(text: str, start: i64, end: i64) -> bool:
    while start < end and not isalnum(ord(text[start])):
        start += 1
    return start < end


@final
class Matcher:
    def __init__(self, wanted: Wanted) -> None:
        self._spellings: list[set[str]] = []  # by place, as are the next two
        self._phrase: list[int] = []
        self._opens: list[bool] = []
        self._needles: list[_Needle] = []
        for phrase, places in enumerate(wanted.places):
            for index in range(len(places) - 1, -1, -1):
                spellings = set(places[index].values())
                typed = wanted.typed[phrase][index]
                self._needles += _needles_of(spellings, typed, len(self._phrase))
                self._spellings.append(spellings)
                self._phrase.append(phrase)
                self._opens.append(index == 0)

    def search(self, text: str) -> Matches:
        """The quick way: those that a plain search in lower case finds."""
        lowered = text.lower()
        if len(lowered) != len(text):
            lowered = text.replace("İ", "i").lower()
        words: list[_Word] = []
        for needle in self._needles:
            position: i64 = lowered.find(needle.text)
            while position >= 0:
                start, end = needle.word_at(lowered, position)
                if end:
                    words.append((start, end, needle.place))
                position = lowered.find(needle.text, max(end - 1, position + 1))
        if len(self._needles) > 1:
            words.sort()
        return self._phrases(text, words)

    def may_hold(self, text: str, phrases: list[int]) -> bool:
        """Whether the words of one of these stand in a row, in some reading of the text.

        This takes a fraction of the time of `read`.
        """
        main, others = analyse(text)
        words = (main + others).split()
        return any(self._is_in(words, phrase) for phrase in phrases)

    def _is_in(self, words: list[str], phrase: int) -> bool:
        places = [self._spellings[p] for p, of in enumerate(self._phrase) if of == phrase][::-1]
        for index in range(len(words) - len(places) + 1):
            reached = 0
            while reached < len(places) and words[index + reached] in places[reached]:
                reached += 1
            if reached == len(places):
                return True
        return False

    def read(self, text: str) -> Matches:
        """The slow way: as the index reads it, with ligatures, broken words and the like."""
        places: dict[str, list[int]] = {}
        for place, spellings in enumerate(self._spellings):
            for spelling in spellings:
                places.setdefault(spelling, []).append(place)
        words = [(start, end, p) for start, end, w in spans(text) if w in places for p in places[w]]
        return self._phrases(text, sorted(words))

    def _phrases(self, text: str, words: list[_Word]) -> Matches:
        matches = Matches()
        begun: dict[int, list[Span]] = {}  # by place: the words of its phrase, up to that one
        for start, end, place in words:
            closes = place == 0 or self._opens[place - 1]
            if self._opens[place]:
                run = [(start, end)]
            else:
                before = begun.get(place + 1)
                if not before or before[-1][0] >= start or _has_word(text, before[-1][1], start):
                    continue
                run = [*before, (start, end)]
            if closes:
                matches.phrases.add(run[0][0], end, self._phrase[place])
                matches.words += run
            else:
                begun[place] = run
        return matches
