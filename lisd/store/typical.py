# mypyc: compile
"""The key terms that best stand for a set of documents."""

from math import sqrt
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64
from pyroaring import BitMap

from lisd.model.best import best
from lisd.store.attributes import attribute_term
from lisd.store.sequences import Tally
from lisd.store.snapshot import Snapshot

_SAMPLE: Final = 16  # documents that vote, for each term wanted
_CANDIDATES: Final = 3  # terms that are then counted in all documents, likewise
# What a document's vote is worth, beside that for its best key term. These were chosen by reading
# the maps of notes, posts, news and manuals.
_HALF_AT_RANK: Final = 12.0
_ENTAILED: Final = 0.65  # for a word of one of its phrases
_PHRASE: Final = 1.1  # so that `crude oil` wins over a `crude` that hardly ever stands alone


def typical_attributes(
    snapshot: Snapshot, documents: BitMap, among: BitMap, most: int
) -> list[int]:
    """Those that many of the documents are about, and few others `among` more. The best first."""
    sample = documents.to_array()[:: len(documents) // (_SAMPLE * most) + 1]
    described = list(snapshot.key_terms.of_many(sample).values())
    size: i64 = sum([len(terms.topics) for terms in described])
    tally, votes = Tally(size), vec[float]([0.0] * size)
    for terms in described:
        for rank in range(len(terms.topics)):
            position = tally.add(i64(terms.topics[rank]), 1)
            is_own = rank < terms.count
            votes[position] += (
                _HALF_AT_RANK / (_HALF_AT_RANK + float(rank)) if is_own else _ENTAILED
            )
    candidates = vec[i64](best(votes, vec[i64](range(len(tally.items))), _CANDIDATES * most))
    frequency, count = snapshot.term_frequency, len(snapshot.everything)
    for position in candidates:
        extent = snapshot.about(tally.items[position])
        inside = extent.intersection_cardinality(documents)
        votes[position] *= sqrt(inside / extent.intersection_cardinality(among))
        if term := attribute_term(tally.items[position]):  # a word in every text tells nothing
            votes[position] *= 1.0 - frequency[term] / (count + 1)
        else:
            votes[position] *= _PHRASE
    return [tally.items[position] for position in best(votes, candidates, most)]


def without_echoes(snapshot: Snapshot, attributes: list[int]) -> list[int]:
    """Without any that is part of an earlier one, or has an earlier one as a part."""
    kept: dict[int, set[int]] = {}
    for attribute in attributes:
        units = set(snapshot.key_terms.units(attribute))
        if not any(units <= earlier or earlier <= units for earlier in kept.values()):
            kept[attribute] = units
    return list(kept)
