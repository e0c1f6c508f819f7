# mypyc: compile
"""BM25 over flat arrays."""

import math
from typing import Final

from librt.strings import read_i32_le
from librt.vecs import vec
from mypy_extensions import i64

from lisd.model.best import best
from lisd.store.chunks import Postings
from lisd.store.numbers import Numbers

_SATURATION: Final = 1.6  # k1
_LENGTH_EFFECT: Final = 0.75  # b


def idf(having: i64, documents: i64) -> float:
    return math.log(1.0 + (float(documents - having) + 0.5) / (float(having) + 0.5))


def mean(numbers: Numbers, count: i64) -> float:
    total: i64 = 0
    for value in numbers.values:
        total += i64(value)
    return float(total) / float(max(count, 1))


class Scores:
    """A score for every document."""

    def __init__(self, lengths: Numbers, days: Numbers, mean_length: float, documents: i64) -> None:
        self._lengths = lengths.values
        self._days = days.values
        self._per_word = _SATURATION * _LENGTH_EFFECT / max(mean_length, 1.0)
        self._documents = documents
        self.values = vec[float]([0.0] * len(lengths))

    def add(self, term: Postings, weight: float) -> None:
        documents, counts = term.documents, term.counts
        weight *= idf(len(documents), self._documents) * (_SATURATION + 1.0)
        base = _SATURATION * (1.0 - _LENGTH_EFFECT)
        values, lengths = self.values, self._lengths
        for index in range(len(documents)):
            document, count = i64(documents[index]), float(counts[index])
            damping = base + self._per_word * float(lengths[document])
            values[document] += weight * count / (count + damping)

    def best(self, hits: bytes, most: i64) -> list[int]:
        """The highest scores first; of equals the newest, then the first indexed.

        The hits come as an array of 32-bit ids.
        """
        among = vec[i64]([0] * (len(hits) // 4))  # filled in place: appending is a call each
        for at in range(len(among)):
            among[at] = i64(read_i32_le(hits, 4 * at))
        return best(self.values, among, most, self._days)
