# mypyc: compile
"""Where a query's words and phrases stand in a text."""

from bisect import bisect_left
from typing import Final, final

from librt.strings import StringWriter, isalnum, tolower
from mypy_extensions import i64

from lisd.model.values import Span
from lisd.query.search.wanted import WantedPhrases
from lisd.store.occurrences import Occurrences
from lisd.store.spellings import Spellings
from lisd.text.words import analyse, fold, spans

_MOST_SPELLINGS: Final = 64  # of one place, to be searched for one by one
_PART: Final = 200  # characters that the slow way reads at a time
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
        self.words: Spellings | None = None  # instead of endings: the whole words

    def word_at(self, text: str, start: i64) -> tuple[i64, i64]:
        """The word around the letters at `start`. It ends at zero if it is none of those sought."""
        end: i64 = start + len(self.text)
        if self.words is not None:
            while _continues(text, start - 1):
                start -= 1
            while _continues(text, end):
                end += 1
            return start, end if self.words.has(text[start:end]) else 0
        if not (_continues(text, start - 1) and _continues(text, start)):
            for ending in self.endings:
                last: i64 = end + len(ending)
                if text[end:last] == ending and not (
                    _continues(text, last) and _continues(text, last - 1)
                ):
                    return start, last
        return start, 0


def _needles_of(spellings: Spellings, typed: str, place: int) -> list[_Needle]:
    """One search for `export` also finds `exports` and `exported`."""
    if len(spellings) > _MOST_SPELLINGS:
        needle = _Needle(typed, place)
        needle.words = spellings
        return [needle]
    needles: list[_Needle] = []
    for spelling in sorted(spellings.texts()):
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


def _part_end(text: str, start: int) -> int:
    """At a space after a letter, which no word spans in any reading."""
    end = text.find(" ", start + _PART)
    while end >= 0 and not isalnum(ord(text[end - 1])):
        end = text.find(" ", end + 1)
    return len(text) if end < 0 else end


def _letters(text: str) -> str:
    """And digits, in lower case and without accents."""
    letters = StringWriter()
    for position in range(i64(len(text))):
        code = ord(text[position])
        if code > 127:
            letters.write(fold(text[position].lower()) if isalnum(code) else "")
        elif isalnum(code):
            letters.append(tolower(code))
    return letters.getvalue()


@final
class Matcher:
    def __init__(self, wanted: WantedPhrases) -> None:
        self._spellings: list[Spellings] = []  # by place, as are the next two
        self._phrase: list[int] = []
        self._opens: list[bool] = []
        self._needles: list[_Needle] = []
        self._places: dict[str, list[int]] = {}  # of each word that has been read
        self._typed = wanted.typed
        for phrase, places in enumerate(wanted.places):
            for index in range(len(places) - 1, -1, -1):
                spellings, typed = places[index], wanted.typed[phrase][index]
                self._needles += _needles_of(spellings, typed, len(self._phrase))
                self._spellings.append(spellings)
                self._phrase.append(phrase)
                self._opens.append(index == 0)

    def search(self, text: str) -> Matches:
        """The quick way: those that a plain search in lower case finds."""
        return self._phrases(text, self._searched(text))

    def read(self, text: str) -> Matches:
        """The slow way: as the index reads it, with ligatures, broken words and the like.

        Finding words' positions takes ten times as long as listing the words. So it is done only
        for those parts of the text in which the quick way has counted another number of them.
        """
        searched = self._searched(text)
        words: list[_Word] = []
        start, first = 0, 0
        while self._spellings and start < len(text):
            end = _part_end(text, start)
            part, last = text[start:end], bisect_left(searched, (end,))
            main, others = analyse(part)
            count = sum([len(self._places_of(word)) for word in (main + others).split()])
            if count == last - first:
                words += searched[first:last]
            else:
                words += sorted(
                    [
                        (start + a, start + b, p)
                        for a, b, w in spans(part)
                        for p in self._places_of(w)
                    ]
                )
            start, first = end, last
        return self._phrases(text, words)

    def _places_of(self, word: str) -> list[int]:
        places = self._places.get(word)
        if places is None:
            places = [at for at, spellings in enumerate(self._spellings) if spellings.has(word)]
            self._places[word] = places
        return places

    def may_hold(self, text: str, phrase: int) -> bool:
        """Whether a phrase's letters stand in a row, whatever parts or joins its words."""
        typed, letters = self._typed[phrase], _letters(text)
        if len(typed) > 1:  # pairs of characters overlap, so only the first need be there
            return _letters("".join(typed) if ord(typed[0][0]) < _UNSPACED else typed[0]) in letters
        needles = [needle for needle in self._needles if self._phrase[needle.place] == phrase]
        return any(_letters(needle.text) in letters for needle in needles)

    def _searched(self, text: str) -> list[_Word]:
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
        return words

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
