# mypyc: compile
"""Find the documents that share most with one document, from postings alone."""

from math import log, sqrt
from typing import Final

from librt.strings import read_u32_le
from librt.vecs import vec
from mypy_extensions import i64

from lisd.store.chunks import Postings
from lisd.store.numbers import Numbers, largest
from lisd.suggest.profiles import Profile

_TELLING_TERMS: Final = 32
_SHORT: Final = 20.0  # words added to every length, so that the shortest documents do not win
_REPEATS: Final = [log(2.0 + count) for count in range(256)]


def telling_terms(profile: Profile, frequency: Numbers, size: i64, own: i64) -> dict[int, float]:
    """The weightiest terms that other documents have. `own` is 1 if the library has this one."""
    weights = vec[float]([0.0] * len(profile.terms))
    for index in range(len(weights)):
        term = profile.terms[index]
        if term > 0 and i64(frequency.values[term]) > own:
            documents = float(i64(frequency.values[term]) - own)
            rarity = 0.5 + log(float(size + 1) / documents)
            reach = documents / (documents + 1.0)  # a term of very few documents leads to few
            weights[index] = profile.weights[index] * rarity * reach
    best = largest(weights, vec[i64](range(len(weights))), _TELLING_TERMS)
    return {int(profile.terms[index]): weights[index] for index in best}


class Nearness:
    """For each document id, an estimate of its cosine with the newcomer, up to a factor."""

    def __init__(self, overlaps: list[tuple[Postings, float]], lengths: Numbers) -> None:
        repeats = vec[float](_REPEATS)
        values = vec[float]([0.0] * len(lengths))
        for postings, weight in overlaps:
            documents, counts = postings.documents, postings.counts
            for index in range(len(documents)):
                values[i64(documents[index])] += weight * repeats[min(i64(counts[index]), 255)]
        for index in range(len(values)):
            if values[index]:
                values[index] /= sqrt(float(lengths.values[index]) + _SHORT)
        self._values = values

    def nearest(self, documents: bytes, most: i64) -> list[int]:
        """The documents come as an array of 32-bit ids. Those that share nothing are left out."""
        among = vec[i64]([0] * (len(documents) // 4))
        for index in range(len(among)):
            among[index] = i64(read_u32_le(documents, 4 * index))
        return largest(self._values, among, most)
