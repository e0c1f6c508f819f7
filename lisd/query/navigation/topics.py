# mypyc: compile
"""The topics that divide a set of hits. They are chosen on a sample, and counted on all."""

import math
from typing import Final, NamedTuple, final

from librt.vecs import vec
from mypy_extensions import i32, i64
from pyroaring import BitMap

from lisd.query.fields.sample import spread
from lisd.query.navigation.topic_sample import TopicSample
from lisd.store.attributes import attribute_term, is_phrase
from lisd.store.key_terms import KeyTerms
from lisd.store.snapshot import Snapshot

_MOST_TWINS: Final = 2
_REPEAT: Final = 0.25  # what a hit is worth to a topic once another topic has covered it
_SINGLE: Final = 0.1  # a topic of one hit is a last resort
_FEW_HITS: Final = 20  # with more, it is no resort at all
_FAMILY: Final = 5  # near-copies; more of them are a kind of document, and worth a topic
_RARE_LANGUAGE: Final = 4  # it is rare if the commonest has over so many times its hits
_LEAST_GAIN: Final = 0.5  # so a few hits get a few topics, and not ten that say the same
_RAREST: Final = 4.0  # as a logarithm: a word in one document of fifty is as telling as any
_RAREST_ODDS: Final = math.exp(_RAREST)
_PHRASE_FOCUS: Final = 0.25  # the share of a phrase's documents taken to be here and about it
_LEAST_FOCUS: Final = 0.1  # every book has every word, so having one says little about its rarity
_ABOUT_QUERY: Final = 3.0  # what a hit is worth if it is described by a word of the query
_FOCUS_POWER: Final = 0.125  # small, or narrow topics would leave most hits uncovered


class Topic(NamedTuple):
    attribute: int
    documents: BitMap  # the hits that are about it
    twins: list[int]  # other key terms with just those hits


class ChosenTopics(NamedTuple):
    shared: list[int]  # the key terms that all hits have
    best: list[Topic]  # those that best divide them, best first
    spare: list[int]  # the next best


def divide(
    snapshot: Snapshot, hits: BitMap, most: int, unwanted: list[int], spare: int = 0
) -> ChosenTopics:
    if not hits:
        return ChosenTopics([], [], [])
    documents, described = _described(snapshot, spread(hits))
    sample = TopicSample(described, 1 if len(described) <= _FEW_HITS else 2)
    worth = _worth(documents, described, unwanted, _in_rare_languages(snapshot, hits))
    groups = _Cover(sample, described, worth).choose(
        most + spare, _weights(snapshot, sample, unwanted)
    )
    about, best = snapshot.about, []
    for group in groups[:most]:
        topic, *twins = _most_specific(snapshot, group)
        having = hits & about(topic)
        twins = [twin for twin in twins[:_MOST_TWINS] if hits & about(twin) == having]
        best.append(Topic(topic, having, twins))
    return ChosenTopics(
        _most_specific(snapshot, [topic for topic in sample.shared() if hits <= about(topic)]),
        best,
        [_most_specific(snapshot, group)[0] for group in groups[most:]],
    )


def _described(snapshot: Snapshot, documents: list[int]) -> tuple[list[int], list[KeyTerms]]:
    """Those that are described, and their key terms, which are kept until the store changes."""
    known: dict[int, KeyTerms] = snapshot.cached("key terms", dict)
    try:
        return documents, [known[document] for document in documents]
    except KeyError:
        known.update(snapshot.key_terms.of_many([d for d in documents if d not in known]))
        described = [document for document in documents if document in known]
        return described, [known[document] for document in described]


def _in_rare_languages(snapshot: Snapshot, hits: BitMap) -> BitMap:
    """`lang:` leads to these hits, and their topics would mean nothing to most who ask."""
    languages = [column.documents for column in snapshot.columns.children("lang")]
    counts = [hits.intersection_cardinality(language) for language in languages]
    most, found = max(counts, default=0), BitMap()
    for at, count in enumerate(counts):
        if 0 < _RARE_LANGUAGE * count < most:
            found |= languages[at]
    return found


def _most_specific(snapshot: Snapshot, topics: list[int]) -> list[int]:
    """Without those that another of them entails."""
    if len(topics) < 2 or not any(map(is_phrase, topics)):
        return topics
    units = {topic: set(snapshot.key_terms.units(topic)) for topic in topics}
    return [topic for topic in topics if not any(units[topic] < units[t] for t in topics)]


def _worth(
    documents: list[int], described: list[KeyTerms], asked: list[int], ignored: BitMap
) -> vec[float]:
    """Hits that are about the query count more than those that only mention it."""
    worth = vec[float]([1.0] * len(described))
    for attribute in vec[i32](set(asked)):
        for at in range(len(worth)):
            if attribute in described[at].topics:
                worth[at] = _ABOUT_QUERY
    for at in range(len(worth) if ignored else 0):
        if documents[at] in ignored:
            worth[at] = 0.0
    return worth


@final
class _Cover:
    """What each document is still worth, and what each topic would gain by its documents."""

    def __init__(self, sample: TopicSample, described: list[KeyTerms], worth: vec[float]) -> None:
        self._sample = sample
        self._described = described
        self._worth = worth
        self._gains = vec[float]([0.0] * len(sample.counts))
        for document in range(sample.size):
            self._gain(document, worth[document])

    def choose(self, most: i64, weights: vec[float]) -> list[list[int]]:
        """Greedily, the topic that covers most hits not yet covered, weighed by how telling it is.

        Each comes in a list with the topics that have just the same documents.
        """
        sample, gains = self._sample, self._gains
        live = vec[i64]([topic for topic in range(len(weights)) if weights[topic] > 0.0])
        chosen: list[list[int]] = []
        while len(chosen) < most:
            best, best_merit = i64(-1), 0.0
            for topic in live:
                if gains[topic] * weights[topic] > best_merit and gains[topic] >= _LEAST_GAIN:
                    best, best_merit = topic, gains[topic] * weights[topic]
            if best < 0:
                break
            if sample.size > _FEW_HITS and self._is_of_one_family(best):
                weights[best] = 0.0
                continue
            self._discount(best)
            group = [best, *[twin for twin in self._twins(best) if weights[twin] > 0.0]]
            chosen.append([int(sample.attributes[topic]) for topic in group])
            for topic in group:
                weights[topic] = 0.0
        return chosen

    def _gain(self, document: i64, amount: float) -> None:
        gains = self._gains
        for topic in self._sample.topics(document):
            gains[i64(topic)] += amount

    def _discount(self, chosen: i64) -> None:
        worth = self._worth
        for number in self._sample.documents(chosen):
            document = i64(number)
            loss = worth[document] - min(worth[document], 1.0) * _REPEAT
            worth[document] -= loss
            self._gain(document, -loss)

    def _twins(self, topic: i64) -> list[i64]:
        """The other topics with just its documents."""
        sample, counts = self._sample, self._sample.counts
        documents, count = sample.documents(topic), counts[topic]
        alike = [i64(t) for t in sample.topics(i64(documents[0])) if counts[i64(t)] == count]
        return [
            other
            for other in alike
            if other != topic and memoryview(sample.documents(other)) == memoryview(documents)
        ]

    def _is_of_one_family(self, topic: i64) -> bool:
        """Whether it has only a few hits, and those are near-copies: in effect it has one."""
        if self._sample.counts[topic] > _FAMILY:
            return False
        documents = self._sample.documents(topic)
        first = self._described[documents[0]].topics
        for document in documents[1:]:
            row = self._described[document].topics
            if 2 * len([other for other in row if other in first]) < len(row):
                return False
        return True


def _weights(snapshot: Snapshot, sample: TopicSample, unwanted: list[int]) -> vec[float]:
    """A topic tells more if its word is rare, if it narrows, and if it groups several hits.

    It also counts how many of the documents that have the word are here and about it, and twice
    as much how often it is a key term by itself: `crude` only ever comes with `crude oil`.
    """
    frequency, library = snapshot.term_frequency.values, float(len(snapshot.everything))
    counts, own_counts, attributes = sample.counts, sample.own_counts, sample.attributes
    weights, excluded = vec[float]([0.0] * len(counts)), vec[i32](unwanted)
    for topic in range(len(weights)):
        count, attribute = float(counts[topic]), attributes[topic]
        if own_counts[topic] and i64(counts[topic]) < sample.size and attribute not in excluded:
            term = attribute_term(attribute)
            if term is None and count == 1.0:
                continue  # its words say as much, and may lead further
            having = count / _PHRASE_FOCUS if term is None else float(max(frequency[term], 1))
            odds = 1.0 + library / min(having, count / _LEAST_FOCUS)
            rarity = math.log(odds) if odds < _RAREST_ODDS else _RAREST
            rest, own = 1.0 - count / float(sample.size), float(own_counts[topic]) / count
            focus = math.pow(count / having * own * own, _FOCUS_POWER)
            weight = rarity * min(2.0 * rest, 1.0) * min(having, 3.0) * focus
            weights[topic] = weight if count > 1.0 else weight * _SINGLE
    return weights
