# mypyc: compile
"""The library as one newcomer sees it: which documents are near, and which names it uses."""

from typing import Final

from pyroaring import BitMap

from lisd.query.language.syntax import Value
from lisd.store.chunks import Postings
from lisd.suggest.corpus import Corpus, spread
from lisd.suggest.nearness import Nearness, telling_terms
from lisd.suggest.newcomer import Newcomer
from lisd.suggest.profiles import Profile

_MOST_POSTINGS: Final = 300_000


class Neighbourhood:
    def __init__(self, corpus: Corpus, newcomer: Newcomer) -> None:
        self.corpus = corpus
        self.newcomer = newcomer
        self.terms = _weights(newcomer.profile)
        self._heaviest = max(self.terms.values(), default=1.0)
        self._nearness: Nearness | None = None  # a small library needs none

    def _measured(self) -> Nearness:
        corpus, walked = self.corpus, 0
        overlaps: list[tuple[Postings, float]] = []
        own = int(self.newcomer.content is None)
        telling = telling_terms(self.newcomer.profile, corpus.frequency, corpus.size, own)
        for term, weight in telling.items():
            if not overlaps or walked + corpus.frequency[term] <= _MOST_POSTINGS:
                walked += corpus.frequency[term]
                overlaps.append((corpus.postings(term), weight))
        return Nearness(overlaps, corpus.snapshot.lengths)

    def nearest(self, documents: BitMap, most: int) -> list[int]:
        """Those that share most with the newcomer, the nearest first."""
        self._nearness = self._nearness or self._measured()
        return self._nearness.nearest(documents.to_array().tobytes(), most)

    def name(self, label: Value) -> list[int]:
        """The terms that spell it. A topic has none, since a suggested one is never mentioned."""
        if label.field == "about":
            return []
        return self.corpus.name(label.value, self.newcomer.language)

    def prominence(self, label: Value) -> float:
        """Of its name in the newcomer: 0 if a word is lacking, and 1 if no other weighs more."""
        weights = [self.terms.get(term, 0.0) for term in self.name(label)]
        return min(weights, default=0.0) / self._heaviest

    def others(self, documents: BitMap) -> BitMap:
        """A document is never its own evidence."""
        own = self.newcomer.document
        return documents if own is None else documents - BitMap([own])

    def sample(self, examples: BitMap, near: int, far: int) -> BitMap:
        """The nearest examples and an even spread of the rest."""
        if len(examples) <= near + far:
            return examples
        return BitMap(self.nearest(examples, near) + spread(examples, far))


def _weights(profile: Profile) -> dict[int, float]:
    return {int(profile.terms[at]): profile.weights[at] for at in range(len(profile.terms))}
