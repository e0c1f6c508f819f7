# mypyc: compile
"""Finding words in order in packed sequences, without unpacking those."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from lisd.store.sequences import section_bounds
from lisd.store.sieve import next_pair, sieve_of
from lisd.store.varints import number_at, start_of


@final
class _Place:
    """The words that may stand at one place of a phrase. A prefix has thousands."""

    def __init__(self, words: list[int]) -> None:
        self._lowest: i64 = min(words)
        self._allowed = vec[bool]([False] * (max(words) - self._lowest + 1))
        for word in words:
            self._allowed[word - self._lowest] = True

    def allows(self, word: i64) -> bool:
        index = word - self._lowest
        return 0 <= index < len(self._allowed) and self._allowed[index]


@final
class Phrase:
    """The search is for the words of the `rarest` place, and only then looks at its neighbours."""

    def __init__(self, places: list[list[int]], rarest: int, section: int | None) -> None:
        self._places = [_Place(words) for words in places]
        self._rarest: i64 = rarest
        self._sieve = sieve_of(places[rarest])
        self._section = section

    def occurs_in(self, sequence: bytes) -> bool:
        start: i64 = 0
        end: i64 = len(sequence)
        section = self._section
        if section is not None:
            start, end = section_bounds(sequence, section)
        sieve, pair = self._sieve, i64(0)
        for position in range(start, end):
            pair = next_pair(pair, i64(sequence[position]))
            if sieve[pair] and self._stands_around(sequence, start_of(sequence, position)):
                return True
        return False

    def _stands_around(self, sequence: bytes, anchor: i64) -> bool:
        position = anchor
        for _ in range(self._rarest):
            position = start_of(sequence, position - 1)
        for place in self._places:
            if not 0 <= position < len(sequence):
                return False
            word, position = number_at(sequence, position)
            if not place.allows(word):
                return False
        return True
