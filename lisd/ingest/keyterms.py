# mypyc: compile
"""Choosing a document's key terms by the collection's own statistics."""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from lisd.store.numbers import Numbers
from lisd.store.sequences import Tally

ESTABLISHED: Final = 3  # a term in fewer documents leads nowhere, and only fills spare places
_IDF_CAP: Final = math.log(50)  # without a cap, terms too rare to be a refinement would win


def key_terms(tally: Tally, frequency: Numbers, documents: i64, most: i64) -> list[int]:
    """The weightiest terms first, by tf × capped idf. Of equals, the earlier in the text wins."""
    terms, counts = tally.items, tally.counts
    best = vec[i64]([0] * most)
    weights = vec[float]([0.0] * most)
    for index in range(len(terms)):
        having = max(i64(frequency.values[terms[index]]), 1)
        weight = float(counts[index]) * min(
            math.log(float(documents + 1) / float(having)), _IDF_CAP
        )
        weight = float(min(having, ESTABLISHED)) + weight / (weight + 1.0)
        place = most
        while place and weights[place - 1] < weight:
            place -= 1
            if place + 1 < most:
                best[place + 1], weights[place + 1] = best[place], weights[place]
        if place < most:
            best[place], weights[place] = terms[index], weight
    return [term for term in best if term]
