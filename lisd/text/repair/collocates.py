"""Hall's evidence: related words keep the same company (sections 5.3 to 5.5 of his thesis)."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, pstdev

from lisd.text.repair.splitter import Judgement, Pair, PairScores
from lisd.text.repair.table import TableEvidence, scored_line

Collocates = Mapping[str, frozenset[str]]

TOP = 1000
FEWEST = 50  # a word with fewer collocates resembles no other, whatever it means
RANDOM_PAIRS = 500
DEVIATIONS = 1.5  # Hall has 4, but no range here is ever that far from the usual one
_REACH = 4  # words on each side, as in a 5-gram
_MOST_COUNTED = 6 * TOP  # collocates of one word; past this the rarer half is forgotten


def collocates_in_texts(texts: Iterable[Sequence[str]], wanted: Collection[str]) -> Collocates:
    """The commonest neighbours of each wanted word that has enough."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for at, word in enumerate(text):
            if word in wanted:
                counts[word].update(text[max(at - _REACH, 0) : at + _REACH + 1])
                _bound(counts, word)
    return _top(counts)


def collocates_in_ngrams(
    ngrams: Iterable[tuple[Sequence[str], int]], wanted: Collection[str]
) -> Collocates:
    """The same from n-grams and their counts."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for ngram, count in ngrams:
        for word in ngram:
            if word in wanted:
                counts[word].update(dict.fromkeys(ngram, count))
                _bound(counts, word)
    return _top(counts)


def _bound(counts: dict[str, Counter[str]], word: str) -> None:
    if len(counts[word]) > _MOST_COUNTED:
        counts[word] = Counter(dict(counts[word].most_common(_MOST_COUNTED // 2)))


def _top(counts: Mapping[str, Counter[str]]) -> Collocates:
    top = {}
    for word, neighbours in counts.items():
        ranked = sorted((-count, other) for other, count in neighbours.items() if other != word)
        if len(ranked) >= FEWEST:
            top[word] = frozenset(other for _, other in ranked[:TOP])
    return top


def dice(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float

    @staticmethod
    def of(values: Sequence[float]) -> "Spread":
        return Spread(fmean(values), pstdev(values) or 1.0) if values else Spread(0.0, 1.0)

    def z(self, value: float) -> float:
        return (value - self.mean) / self.deviation


def score_range(similarity: Mapping[Pair, float], chance: Spread) -> float:
    """From the least similar pair up to a word with itself, in z-scores against chance."""
    return chance.z(1.0) - chance.z(min(similarity.values()))


def normalised(similarity: Mapping[Pair, float], chance: Spread) -> dict[Pair, float]:
    """The z-scores, scaled again by their own spread, in which the diagonal counts once."""
    scores = {pair: chance.z(value) for pair, value in similarity.items()}
    own = Spread.of([*scores.values(), chance.z(1.0)])
    return {pair: own.z(score) for pair, score in scores.items()}


@dataclass(frozen=True)
class CollocateEvidence:
    """Doubts a cluster whose range is wider than `widest`. A rare word causes no split."""

    collocates: Collocates
    chance: Spread  # of the similarity of random pairs
    widest: float

    def line(self, stem: str, words: Sequence[str]) -> str | None:
        """The verdicts as a line of a table, if two of the words have enough collocates."""
        similarity = _similarity(self.collocates, words)
        if not similarity:
            return None
        width = score_range(similarity, self.chance)
        scores = {
            pair: PairScores(
                similarity[pair], self.chance.z(similarity[pair]), own, width, self.widest
            )
            for pair, own in normalised(similarity, self.chance).items()
        }
        return scored_line(stem, [word for word in words if word in self.collocates], scores)

    def judge(self, stem: str, words: Sequence[str]) -> Mapping[Pair, Judgement]:
        line = self.line(stem, words)
        return TableEvidence([line], "they share few collocates").judge(stem, words) if line else {}


def _similarity(collocates: Collocates, words: Sequence[str]) -> dict[Pair, float]:
    seen = [word for word in words if word in collocates]
    return {(a, b): dice(collocates[a], collocates[b]) for a, b in combinations(seen, 2)}


def collocate_evidence(
    collocates: Collocates, clusters: Iterable[Sequence[str]], deviations: float = DEVIATIONS
) -> CollocateEvidence:
    """Hall takes the usual range from clusters known to be right. Most are, so all serve here."""
    words, draw = sorted(collocates), random.Random(0)
    pairs = [draw.sample(words, 2) for _ in range(RANDOM_PAIRS)] if len(words) > 1 else []
    chance = Spread.of([dice(collocates[first], collocates[second]) for first, second in pairs])
    similarities = (_similarity(collocates, cluster) for cluster in clusters)
    usual = Spread.of([score_range(found, chance) for found in similarities if found])
    return CollocateEvidence(collocates, chance, usual.mean + deviations * usual.deviation)
