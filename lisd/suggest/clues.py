"""A newcomer's description so far: its tags and field values, and the documents sharing them."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from pyroaring import BitMap

from lisd.query.language.syntax import Value
from lisd.suggest.corpus import Corpus, spread
from lisd.suggest.newcomer import Newcomer

USUAL_TRUST = 0.35  # of a tag, and of a field before its values have been seen to recur

_MOST_OF_A_FIELD = 12  # a note may have hundreds of tags or links
_PROBES = 24
_PRIOR_PROBES = 2  # as how many probes the usual trust counts


class Clue(NamedTuple):
    condition: Value
    documents: BitMap
    trust: float  # how far such an attribute decides a document's labels, from 0 to 1


def tag_clues(corpus: Corpus, newcomer: Newcomer) -> list[Clue]:
    tags = corpus.snapshot.facts.entailment().closure(newcomer.tags)
    return [Clue(*corpus.tagged(tag), USUAL_TRUST) for tag in tags[:_MOST_OF_A_FIELD]]


def trust(
    examples: BitMap,
    sharing: Callable[[int], BitMap],
    labels_of: Callable[[int], Iterable[Hashable]],
) -> float:
    """Cohen's kappa between the labels of two examples that have the same value of a field.

    It is near 1 for the sender of an invoice, and near 0 for the hour of a mail. So a single
    document from the same sender can be telling, while three from the same hour are not.
    `sharing` gives the documents with an example's value.
    """

    def agreement(one: int, other: int) -> float:
        ours, theirs = set(labels_of(one)), set(labels_of(other))
        return len(ours & theirs) / max(len(ours | theirs), 1)

    probes = spread(examples, _PROBES)
    strangers = probes[len(probes) // 2 :] + probes[: len(probes) // 2]
    gained, possible = USUAL_TRUST * _PRIOR_PROBES, float(_PRIOR_PROBES)
    chance = sum(map(agreement, probes, strangers)) / max(len(probes), 1)
    for probe in probes:
        if peers := (sharing(probe) & examples) - BitMap([probe]):
            gained += agreement(probe, peers[len(peers) // 2]) - chance
            possible += 1 - chance
    return max(gained / possible, 0.0)
