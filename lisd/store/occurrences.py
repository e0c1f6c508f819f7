# mypyc: compile
"""Where some words and phrases stand in a packed sequence, found in one pass."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.store.sequences import section_bounds
from lisd.store.varints import number_at

MOST_PLACES: Final = 62  # of all phrases together: each takes a bit of a machine word
_SIEVE: Final = 4095  # a word's low bits rule most words out without a lookup


@final
class Occurrences:
    """Of numbered phrases in a run of words or characters, in the order of their ends."""

    def __init__(self) -> None:
        self.starts = vec[i64]()
        self.ends = vec[i64]()
        self.phrases = vec[i64]()
        self.length: i64 = 0  # of the run

    def __len__(self) -> int:
        return len(self.starts)

    def add(self, start: i64, end: i64, phrase: i64) -> None:
        self.starts = append(self.starts, start)
        self.ends = append(self.ends, end)
        self.phrases = append(self.phrases, phrase)

    def share_before(self, index: i64) -> float:
        return float(self.starts[index]) / float(self.length)

    def lowest(self, lowest: i64) -> i64:
        """The lowest number of a phrase, if it is below the given one."""
        for phrase in self.phrases:
            lowest = min(lowest, phrase)
        return lowest

    def distinct(self) -> set[int]:
        return {int(phrase) for phrase in self.phrases}


@final
class Finder:
    """Shift-And (Baeza-Yates and Gonnet, 1992), with words in place of characters.

    A phrase is a list of places, and a place lists the words that may stand there. A single word
    is a phrase of one place. What exceeds MOST_PLACES is cut off.
    """

    def __init__(self, phrases: list[list[list[int]]]) -> None:
        self._places_of: dict[int, int] = {}
        self._sieve = vec[bool]([False] * (_SIEVE + 1))
        self._firsts: i64 = 0
        self._lasts = vec[i64]()
        self._lengths = vec[i64]()
        used = 0
        for phrase in phrases:
            places = phrase[: MOST_PLACES - used]
            if not places:
                break
            self._firsts |= 1 << used
            for words in places:
                for word in words:
                    self._places_of[word] = self._places_of.get(word, 0) | 1 << used
                    self._sieve[word & _SIEVE] = True
                used += 1
            self._lasts = append(self._lasts, 1 << (used - 1))
            self._lengths = append(self._lengths, len(places))

    def find(self, sequence: bytes, section: i64) -> Occurrences:
        """Each occurrence starts and ends at the number of a word in the section."""
        found, sieve = Occurrences(), self._sieve
        position, end = section_bounds(sequence, section)
        number: i64 = 0
        reached: i64 = 0  # the places up to which the latest words are a phrase's
        while position < end:
            word, position = number_at(sequence, position)
            if sieve[word & _SIEVE]:
                places: i64 = self._places_of.get(word, 0)
                reached = (reached << 1 | self._firsts) & places
                for phrase in range(len(self._lasts)):
                    if reached & self._lasts[phrase]:
                        found.add(number + 1 - self._lengths[phrase], number, phrase)
            else:
                reached = 0
            number += 1
        found.length = number
        return found
