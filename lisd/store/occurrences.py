# mypyc: compile
"""Where some words and phrases stand in a packed sequence, found in one pass."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.store.sequences import BODY, NEXT_SECTION, section_bounds
from lisd.store.sieve import next_pair, sieve_of
from lisd.store.varints import number_at, start_of

MOST_PLACES: Final = 62  # of all phrases together: each takes a bit of a machine word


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
                used += 1
            self._lasts = append(self._lasts, 1 << (used - 1))
            self._lengths = append(self._lengths, len(places))
        self._sieve = sieve_of([NEXT_SECTION, *self._places_of])

    def find(self, sequence: bytes, section: i64) -> Occurrences:
        """Each occurrence starts and ends at the number of a word in the section."""
        found, sieve, pair = Occurrences(), self._sieve, i64(0)
        # Seeking the body's end beforehand would take longer than the whole pass.
        start: i64 = 0 if section == BODY else section_bounds(sequence, section)[0]
        number: i64 = 0
        following: i64 = -1  # the number after that of the last word that was looked up
        reached: i64 = 0  # the places up to which the words before `following` are a phrase's
        for position in range(start, i64(len(sequence))):
            byte = i64(sequence[position])
            pair = next_pair(pair, byte)
            if sieve[pair]:
                word = number_at(sequence, start_of(sequence, position))[0]
                if word == NEXT_SECTION:
                    break
                places: i64 = self._places_of.get(word, 0)
                reached = ((reached << 1 if number == following else 0) | self._firsts) & places
                following = number + 1
                for phrase in range(len(self._lasts)):
                    if reached & self._lasts[phrase]:
                        found.add(following - self._lengths[phrase], number, phrase)
            number += 1 - (byte >> 7)  # without a branch, which would be guessed wrong too often
        found.length = number
        return found
