"""Splitting a stem's cluster by the concepts of a word × word context.

Guymon Hall, Using the Web 1T 5-Gram Database for Attribute Selection in Formal Concept Analysis
to Correct Overstemmed Clusters (thesis, UNLV, 2014), chapter 5.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

Pair = tuple[str, str]


@dataclass(frozen=True)
class PairScores:
    """The figures behind a verdict of Hall's method on two words."""

    dice: float  # of their collocates
    z: float  # the same, against random pairs
    normalised: float  # the same, against their stem's other scores
    range: float  # of their stem's z-scores
    limit: float  # a stem with a wider range is doubted


@dataclass(frozen=True)
class Judgement:
    """Whether two words belong together, and why."""

    related: bool
    reason: str
    scores: PairScores | None = None


class StemEvidence(Protocol):
    """A source of relatedness."""

    def judge(self, stem: str, words: Sequence[str]) -> Mapping[Pair, Judgement]:
        """A judgement of each pair of the sorted words, or none if it has nothing to say."""


@dataclass(frozen=True)
class Explanation:
    """Why a cluster has the groups that it has."""

    context: dict[str, list[str]]  # each word's relatives, direct or not; its concepts are groups
    pairs: dict[Pair, Judgement]
    groups: list[list[str]]


def split_cluster(stem: str, words: Sequence[str], evidence: StemEvidence) -> list[list[str]]:
    """The groups of related words among the English words of one Porter stem, all sorted."""
    return explain_split(stem, words, evidence).groups


def explain_split(stem: str, words: Sequence[str], evidence: StemEvidence) -> Explanation:
    """The split, with the context and the judgements that it comes from."""
    cluster = sorted(set(words))
    pairs = dict(evidence.judge(stem, cluster)) if len(cluster) > 1 else {}
    if all(judgement.related for judgement in pairs.values()):
        return Explanation(dict.fromkeys(cluster, cluster), pairs, [cluster] if cluster else [])
    context = _closed(cluster, (pair for pair, judgement in pairs.items() if judgement.related))
    return Explanation(context, pairs, _groups(context))


def _closed(words: Sequence[str], related: Iterable[Pair]) -> dict[str, list[str]]:
    """The transitive closure, without which concepts would overlap."""
    relatives = {word: [word] for word in words}
    for first, second in related:
        if second not in relatives[first]:
            joined = sorted(relatives[first] + relatives[second])
            relatives.update(dict.fromkeys(joined, joined))
    return relatives


def _groups(relatives: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """The extents of the concepts that have both objects and attributes."""
    from lisd.fca.inclose import concepts
    from lisd.fca.relation import Relation

    found = concepts(Relation(relatives), min_support=1)
    return sorted(sorted(concept.intent) for concept in found if concept.intent)


def nearest_group(
    word: str, stem: str, groups: Sequence[Sequence[str]], evidence: StemEvidence
) -> list[int]:
    """The indexes of the groups that a word outside the library belongs with; perhaps none."""
    pairs = evidence.judge(stem, sorted({word, *(other for group in groups for other in group)}))
    if not pairs:
        return list(range(len(groups)))
    kin = {word}.union(*(p for p, judgement in pairs.items() if judgement.related and word in p))
    return [index for index, group in enumerate(groups) if not kin.isdisjoint(group)]
