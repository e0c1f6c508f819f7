# mypyc: compile
"""How close together a query's phrases stand. It chooses passages, and helps to rank."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from lisd.store.occurrences import Occurrences

# Phrases count half when a long sentence lies between them. That is 30 words, or 240 characters
# if words are long, so a text seldom shows less merit than its sequence of words promised.
HALF_IN_WORDS: Final = 30
HALF_IN_CHARACTERS: Final = 240
_REACH: Final = 10  # halves, or about a page, beyond which they count nothing


@final
class Groups:
    """For each occurrence, the best group of occurrences that ends with it.

    A group has the merit of its weightiest phrase, plus that of its other phrases, which falls
    as the group grows wider.
    """

    def __init__(self, found: Occurrences, weights: "Weights", half: i64) -> None:
        count: i64 = len(found)
        self.merits = vec[float]([0.0] * count)
        self.firsts = vec[i64]([0] * count)
        latest = vec[i64]([-1] * (weights.phrases + 1))  # of each phrase, the most recent first
        for last in range(count):
            _move_to_front(latest, last, found.phrases)
            total, heaviest = 0.0, 0.0
            self.firsts[last] = last
            for first in latest:
                if first < 0:
                    break
                gap = max(found.starts[last] - found.ends[first], 0)
                if gap > _REACH * half:
                    break
                total += weights.values[first]
                heaviest = max(heaviest, weights.values[first])
                merit = heaviest + (total - heaviest) * float(half) / float(half + gap)
                if merit > self.merits[last]:
                    self.merits[last], self.firsts[last] = merit, first

    def best(self, start: i64, end: i64) -> i64:
        """Of the groups from `start` to before `end`; the earliest of equals."""
        best = start
        for last in range(start, end):
            if self.merits[last] > self.merits[best]:
                best = last
        return best

    def highest(self) -> float:
        return self.merits[self.best(0, len(self.merits))] if len(self.merits) else 0.0


@final
class Weights:
    """Of each occurrence. At first, that of its phrase."""

    def __init__(self, found: Occurrences, of_phrases: list[float]) -> None:
        self.phrases: i64 = len(of_phrases)
        self.values = vec[float]([of_phrases[phrase] for phrase in found.phrases])

    def heaviest(self) -> float:
        heaviest = 0.0
        for value in self.values:
            heaviest = max(heaviest, value)
        return heaviest


def _move_to_front(latest: vec[i64], occurrence: i64, phrases: vec[i64]) -> None:
    """It replaces the earlier occurrence of its phrase. Unused slots hold -1."""
    moved = occurrence
    for slot in range(len(latest)):
        latest[slot], moved = moved, latest[slot]
        if moved < 0 or phrases[moved] == phrases[occurrence]:
            return


def togetherness(found: Occurrences, of_phrases: list[float]) -> float:
    """What the best group in a sequence of words adds to the weightiest phrase alone."""
    weights = Weights(found, of_phrases)
    return Groups(found, weights, HALF_IN_WORDS).highest() - weights.heaviest()
