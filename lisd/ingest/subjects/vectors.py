# mypyc: compile
"""Documents as vectors over terms, and the nearest of several centroids."""

from math import log
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.ingest.describing.candidates import boilerplate
from lisd.model.best import best
from lisd.store.sequences import Tally
from lisd.store.snapshot import Snapshot
from lisd.text.prose import NOT_PROSE

# These were chosen on the notes and the posts of benchmarks/subjects.py. None is critical.
_MOST_WORDS: Final = 5000  # from the start of a document
_MOST_TERMS: Final = 110
_RAREST: Final = 400.0  # a term in fewer than one document of so many weighs no more for that
# What one occurrence is worth.
_IN_PROSE: Final = 3.0
_IN_TITLE: Final = 60.0
_ELSEWHERE: Final = 0.7  # in code, a signature or boilerplate
_OPENING_BONUS: Final = 12.0  # for the first word of the body
_OPENING: Final = 30.0  # words, after which that has fallen to a quarter


def rarity(having: i64, documents: i64) -> float:
    """Capped idf. A term that only one document has can join it to no other."""
    return 0.0 if having < 2 else log(min(float(documents + 1) / float(having), _RAREST))


@final
class Vector:
    def __init__(self, terms: vec[i64], weights: vec[float]) -> None:
        self.terms = terms
        self.weights = weights


@final
class Vectors:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._frequency = snapshot.term_frequency
        self._count: i64 = len(snapshot.everything)

    def of(self, document: int) -> Vector:
        """Its most telling terms, weighted by how often and how early they come, but not by idf."""
        prose = self._snapshot.prose_of(document)
        recurs = boilerplate(prose, self._snapshot.recurrences)
        length: i64 = min(len(prose.terms), _MOST_WORDS)
        tally, weights = Tally(length), vec[float]([0.0] * length)
        for at in range(length):
            if prose.terms[at]:
                position = tally.add(prose.terms[at], 1)
                if at < prose.title_length:
                    weights[position] += _IN_TITLE
                elif recurs[at] or prose.flags[at] & NOT_PROSE:
                    weights[position] += _ELSEWHERE
                else:
                    lateness = 1.0 + float(at - prose.title_length) / _OPENING
                    weights[position] += _IN_PROSE + _OPENING_BONUS / (lateness * lateness)
        terms = tally.items
        kept = vec[i64](capacity=len(terms))
        for position in range(len(terms)):
            weights[position] = log(1.0 + weights[position])
            if self._frequency.values[terms[position]] > 1:
                kept = append(kept, position)
        if len(kept) > _MOST_TERMS:
            telling = weights[: len(terms)]
            for position in kept:
                having = i64(self._frequency.values[terms[position]])
                telling[position] *= rarity(having, self._count)
            kept = vec[i64](best(telling, kept, _MOST_TERMS))
        return Vector(
            vec[i64]([terms[at] for at in kept]), vec[float]([weights[at] for at in kept])
        )


@final
class Centroids:
    def __init__(self, centroids: list[dict[int, int]]) -> None:
        self._count: i64 = len(centroids)
        self._terms = Tally(sum([len(centroid) for centroid in centroids]))
        rows = [[self._terms.add(term, 1) for term in centroid] for centroid in centroids]
        self._weights = vec[float]([0.0] * (len(self._terms.items) * len(centroids)))
        for number, centroid in enumerate(centroids):
            for row, weight in zip(rows[number], centroid.values()):  # noqa: B905
                self._weights[row * self._count + number] = float(weight)

    def nearest(self, vector: Vector) -> int | None:
        """Its position in the list. None if the vector has no term in common with any."""
        scores, weights = vec[float]([0.0] * self._count), self._weights
        for index in range(len(vector.terms)):
            row = self._terms.position(vector.terms[index]) * self._count
            if row >= 0:
                weight = vector.weights[index]
                for number in range(self._count):
                    scores[number] += weight * weights[row + number]
        found: i64 = 0
        for number in range(self._count):
            if scores[number] > scores[found]:
                found = number
        return found if self._count and scores[found] else None
