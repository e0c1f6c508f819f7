# mypyc: compile
"""Putting hits in order."""

from collections import defaultdict
from typing import Final

from pyroaring import BitMap

from lisd.query.language.syntax import Node
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.scoring import Scores, idf, mean
from lisd.query.search.wanted import ranking_words
from lisd.store.attributes import attribute_term
from lisd.store.sequences import count_terms

_FEEDBACK_DOCUMENTS: Final = 10
_FEEDBACK_TERMS: Final = 20
_FEEDBACK_SHARE: Final = 0.5  # of the final query's weight


def rank(
    evaluator: Evaluator, node: Node, hits: BitMap, limit: int, feedback: bool = False
) -> list[tuple[int, float]]:
    """The best hits with their BM25 scores. Without words to score, the newest come first."""
    if not (limit and hits):
        return []
    snapshot = evaluator.snapshot
    lengths, count = snapshot.lengths, len(snapshot.everything)
    scores = Scores(
        lengths, snapshot.days, snapshot.cached("mean length", lambda: mean(lengths, count)), count
    )
    places = [place for words in ranking_words(node) for place in evaluator.places(words)]
    for _, postings in places:
        scores.add(postings, 1.0)
    candidates = hits.to_array().tobytes()
    if feedback and len(hits) > _FEEDBACK_DOCUMENTS:
        best = scores.best(candidates, _FEEDBACK_DOCUMENTS)
        terms = _feedback_terms(evaluator, {hit: scores.values[hit] for hit in best})
        scale = len(places) * _FEEDBACK_SHARE / (1 - _FEEDBACK_SHARE)
        for term, weight in terms.items():
            postings = snapshot.index.postings(snapshot.vocabulary.members(term))
            scores.add(postings, weight * scale)
    return [(hit, scores.values[hit]) for hit in scores.best(candidates, min(limit, count))]


def _feedback_terms(evaluator: Evaluator, best: dict[int, float]) -> dict[int, float]:
    """The key terms of the best hits' concepts, with weights that sum to one."""
    snapshot = evaluator.snapshot
    frequency, count = snapshot.term_frequency, len(snapshot.everything)
    weights: dict[int, float] = defaultdict(float)
    for place, document in enumerate(best, 1):
        described = set(map(attribute_term, snapshot.lattice.description(document)))
        terms = count_terms(snapshot.documents.sequence(document), snapshot.vocabulary.term_of)
        length = float(sum(terms.counts))
        for term, occurrences in zip(terms.items, terms.counts, strict=True):
            if term in described:
                weights[term] += float(occurrences) / length * idf(frequency[term], count) / place
    chosen = sorted(weights, key=weights.__getitem__, reverse=True)[:_FEEDBACK_TERMS]
    total = sum(weights[term] for term in chosen)
    return {term: weights[term] / total for term in chosen}
