# mypyc: compile
"""Hits that resemble each other tend to be relevant together, so their scores are drawn together.

This is one step of Diaz's regularisation of scores (CIKM 2005).
"""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from lisd.model.best import best
from lisd.query.search.scoring import idf
from lisd.store.sequences import Tally, body_sample
from lisd.store.snapshot import Snapshot

_NEIGHBOURS: Final = 10
# Ten neighbours' cosines sum to about two, so a hit and its neighbours have an equal say. More
# weight for the neighbours helps on Cranfield, but buries a note that is sought by its title.
_OWN_WEIGHT: Final = 2.0


def profile(snapshot: Snapshot, document: int) -> Tally:
    """The frequency of each term in a document, or in a sample of a long one."""
    words, term_of = body_sample(snapshot.documents.sequence(document)), snapshot.vocabulary.term_of
    terms = Tally(len(words))
    for word in words:
        if term_of.values[word]:
            terms.add(i64(term_of.values[word]), 1)
    return terms


def smoothed(snapshot: Snapshot, hits: list[int], scores: list[float]) -> list[float]:
    """Each is a weighted mean of the scores, so none falls below the lowest of them."""
    count: i64 = len(hits)
    cosines, everyone = _cosines(snapshot, hits), vec[i64](list(range(len(hits))))
    found = []
    for hit in range(count):
        row = cosines[hit * count : (hit + 1) * count]
        total, weight = _OWN_WEIGHT * scores[hit], _OWN_WEIGHT
        for other in best(row, everyone, _NEIGHBOURS):
            total += row[other] * scores[other]
            weight += row[other]
        found.append(total / weight)
    return found


def _cosines(snapshot: Snapshot, hits: list[int]) -> vec[float]:
    """Of the hits' tf-idf vectors: a square matrix, row by row, with zeros on its diagonal."""
    count: i64 = len(hits)
    frequency, documents = snapshot.term_frequency, len(snapshot.everything)
    cosines = vec[float]([0.0] * (count * count))
    having: dict[int, list[tuple[i64, float]]] = {}  # by term: the hits so far, with its weight
    for hit in range(count):
        terms = profile(snapshot, hits[hit])
        weights = [
            (1.0 + math.log(float(times))) * idf(frequency[term], documents)
            for term, times in zip(terms.items, terms.counts, strict=True)
        ]
        norm = math.sqrt(sum([weight * weight for weight in weights]))
        for index in range(len(terms.items)):
            weight, earlier = weights[index] / norm, having.setdefault(terms.items[index], [])
            for other, theirs in earlier:
                cosines[hit * count + other] += weight * theirs
                cosines[other * count + hit] += weight * theirs
            earlier.append((hit, weight))
    return cosines
