# mypyc: compile
"""Putting hits in order."""

from collections import defaultdict
from typing import Final

from pyroaring import BitMap

from lisd.query.language.syntax import Node
from lisd.query.search.closeness import togetherness
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.neighbours import profile, smoothed
from lisd.query.search.scoring import Scores, idf, mean
from lisd.query.search.wanted import WantedPhrases, ranking_words
from lisd.store.sequences import BODY
from lisd.store.snapshot import Snapshot

_LOOKED_INTO: Final = 100  # of the best hits; the same for every limit, so that pages agree
_LONG: Final = 1000  # words, or two pages: in less, all words are close
_MOST_SCANNED: Final = 4_000_000  # words of all hits together, which take some 20 ms
# The usual settings of RM3 (Abdul-Jaleel et al., 2004)
_FEEDBACK_DOCUMENTS: Final = 10
_FEEDBACK_TERMS: Final = 20
_FEEDBACK_SHARE: Final = 0.5  # of the final query's weight


def rank(
    evaluator: Evaluator, node: Node, hits: BitMap, limit: int, feedback: bool = False
) -> list[tuple[int, float]]:
    """The best hits with their scores: BM25, and more where the words stand close together.

    Without words to score, the newest come first. `feedback` is for free text, whose words only
    hint at what is wanted: the best hits then also have a say.
    """
    if not (limit and hits):
        return []
    snapshot = evaluator.snapshot
    lengths, count = snapshot.lengths, len(snapshot.everything)
    scores = Scores(
        lengths, snapshot.days, snapshot.cached("mean length", lambda: mean(lengths, count)), count
    )
    phrases, size = ranking_words(node), 0
    for words in phrases:
        for _, postings in evaluator.places(words):
            scores.add(postings, float(words.repeats))
            size += words.repeats
    candidates, limit = hits.to_array().tobytes(), min(limit, count)
    if len(phrases) > 1 and len(hits) > 1:
        best = scores.best(candidates, _LOOKED_INTO)
        if feedback or any(lengths[hit] > _LONG for hit in best):
            _add_closeness(snapshot, WantedPhrases(evaluator, node), scores, best)
    if feedback and len(hits) > _FEEDBACK_DOCUMENTS:
        _add_feedback(snapshot, scores, candidates, size)
    return [(hit, scores.values[hit]) for hit in scores.best(candidates, limit)]


def _add_closeness(
    snapshot: Snapshot, wanted: WantedPhrases, scores: Scores, best: list[int]
) -> None:
    """Side by side, a second word counts as one more mention of it in an average document."""
    room = _MOST_SCANNED
    for hit in best:
        if snapshot.lengths[hit] <= room:
            room -= snapshot.lengths[hit]
            found = wanted.in_sequence(snapshot.documents.sequence(hit), BODY)
            scores.values[hit] += togetherness(found, wanted.weights)


def _add_feedback(snapshot: Snapshot, scores: Scores, candidates: bytes, size: int) -> None:
    """Terms of the best hits join the query, whose own words have the weight `size`."""
    first = scores.best(candidates, _FEEDBACK_DOCUMENTS)
    scale = size * _FEEDBACK_SHARE / (1 - _FEEDBACK_SHARE)
    for term, weight in _feedback_terms(snapshot, first).items():
        scores.add(snapshot.index.postings(snapshot.vocabulary.members(term)), weight * scale)
    best = scores.best(candidates, _LOOKED_INTO)
    values = smoothed(snapshot, best, [scores.values[hit] for hit in best])
    for hit, value in zip(best, values, strict=True):
        scores.values[hit] = value


def _feedback_terms(snapshot: Snapshot, best: list[int]) -> dict[int, float]:
    """With weights that sum to one. A term that no other document has would find nothing."""
    frequency, count = snapshot.term_frequency, len(snapshot.everything)
    weights: dict[int, float] = defaultdict(float)
    for place, document in enumerate(best, 1):
        terms = profile(snapshot, document)
        length = float(sum(terms.counts))
        for term, occurrences in zip(terms.items, terms.counts, strict=True):
            if frequency[term] > 1:
                weights[term] += float(occurrences) / length * idf(frequency[term], count) / place
    chosen = sorted(weights, key=weights.__getitem__, reverse=True)[:_FEEDBACK_TERMS]
    total = sum(weights[term] for term in chosen)
    return {term: weights[term] / total for term in chosen}
