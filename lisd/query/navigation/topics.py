# mypyc: compile
"""Choosing the topics that divide a set of hits."""

import math
from typing import Final, NamedTuple

from librt.vecs import append, vec
from mypy_extensions import i64
from pyroaring import BitMap

from lisd.store.attributes import attribute_term, is_phrase
from lisd.store.key_terms import KeyTerms
from lisd.store.sequences import Tally
from lisd.store.snapshot import Snapshot

_SAMPLE: Final = 400  # topics are chosen on this many hits, and then counted on all
_MOST_TWINS: Final = 2
_REPEAT: Final = 0.25  # what a hit is worth to a topic once another topic has covered it
_SINGLE: Final = 0.1  # a topic of one hit is a last resort
_FEW_HITS: Final = 20  # with more, it is no resort at all
_FAMILY: Final = 5  # near-copies; more of them are a kind of document, and worth a topic
_RARE_LANGUAGE: Final = 4  # it is rare if the commonest has over so many times its hits
_LEAST_GAIN: Final = 0.5  # so a few hits get a few topics, and not ten that say the same
_RAREST: Final = 4.0  # as a logarithm: a word in one document of fifty is as telling as any
_PHRASE_FOCUS: Final = 0.25  # the share of a phrase's documents taken to be here and about it
_LEAST_FOCUS: Final = 0.1  # every book has every word, so having one says little about its rarity
_ABOUT_QUERY: Final = 3.0  # what a hit is worth if it is described by a word of the query
_FOCUS_POWER: Final = 0.125  # small, or narrow topics would leave most hits uncovered
_OWN_POWER: Final = 0.25


class Topic(NamedTuple):
    attribute: int
    documents: BitMap  # the hits that are about it
    twins: list[int]  # other key terms with just those hits


def divide(
    snapshot: Snapshot, hits: BitMap, most: int, unwanted: list[int]
) -> tuple[list[int], list[Topic]]:
    """The key terms that all hits share, and the topics that best divide them, best first."""
    if not hits:
        return [], []
    described = _key_terms(snapshot, hits.to_array()[:: -(-len(hits) // _SAMPLE)].tolist())
    sample = _Sample(list(described.values()))
    foreign = _in_rare_languages(snapshot, hits)
    worth = sample.worth(unwanted, [document in foreign for document in described])
    about, chosen = snapshot.about, []
    for group in sample.choose(most, _weights(snapshot, sample, unwanted), worth):
        topic, *twins = _most_specific(snapshot, group)
        documents = hits & about(topic)
        twins = [twin for twin in twins[:_MOST_TWINS] if hits & about(twin) == documents]
        chosen.append(Topic(topic, documents, twins))
    return _most_specific(snapshot, [t for t in sample.shared() if hits <= about(t)]), chosen


def _key_terms(snapshot: Snapshot, documents: list[int]) -> dict[int, KeyTerms]:
    """Of those that are described. They are kept until the store changes."""
    known: dict[int, KeyTerms] = snapshot.cached("key terms", dict)
    known.update(snapshot.key_terms.of_many([d for d in documents if d not in known]))
    return {document: known[document] for document in documents if document in known}


def _in_rare_languages(snapshot: Snapshot, hits: BitMap) -> BitMap:
    """`lang:` leads to these hits, and their topics would mean nothing to most who ask."""
    parts = [hits & column.documents for column in snapshot.columns.children("lang")]
    most = max([len(part) for part in parts], default=0)
    return BitMap().union(BitMap(), *[part for part in parts if _RARE_LANGUAGE * len(part) < most])


def _most_specific(snapshot: Snapshot, topics: list[int]) -> list[int]:
    """Without those that another of them entails."""
    if len(topics) < 2 or not any(map(is_phrase, topics)):
        return topics
    units = {topic: set(snapshot.key_terms.units(topic)) for topic in topics}
    return [topic for topic in topics if not any(units[topic] < units[t] for t in topics)]


class _Sample:
    """Some documents' topics, numbered from zero, and the documents of each topic."""

    def __init__(self, described: list[KeyTerms]) -> None:
        self.size: i64 = len(described)
        tally = Tally(sum([len(terms.topics) for terms in described]))
        self._rows = vec[vec[i64]](
            [vec[i64]([tally.add(i64(topic), 1) for topic in terms.topics]) for terms in described]
        )
        self.attributes, self.counts = tally.items, tally.counts
        self.own_counts = vec[i64]([0] * len(tally.items))  # where it is not merely entailed
        # The documents of all topics lie in one list, each topic's together and in order.
        self._starts = vec[i64]([0] * len(tally.items))
        total: i64 = 0
        for topic in range(len(self.counts)):
            total += self.counts[topic]
            self._starts[topic] = total
        self._documents = vec[i64]([0] * total)
        for document in range(self.size - 1, -1, -1):
            row = self._rows[document]
            for place in range(described[document].count):
                self.own_counts[row[place]] += 1
            for topic in row:
                self._starts[topic] -= 1
                self._documents[self._starts[topic]] = document

    def _having(self, topic: i64) -> vec[i64]:
        return self._documents[self._starts[topic] : self._starts[topic] + self.counts[topic]]

    def shared(self) -> list[int]:
        counts = self.counts
        return [self.attributes[i] for i in range(len(counts)) if counts[i] == self.size]

    def choose(self, most: i64, weights: vec[float], worth: vec[float]) -> list[list[int]]:
        """Greedily, the topic that covers most hits not yet covered, weighed by how telling it is.

        Each comes in a list with the topics that have just the same documents.
        """
        live = vec[i64]([i for i in range(len(weights)) if weights[i] > 0.0])
        gains = vec[float]([0.0] * len(weights))
        for document in range(self.size):
            for topic in self._rows[document]:
                gains[topic] += worth[document]
        chosen: list[list[int]] = []
        while len(chosen) < most:
            best, best_merit = i64(-1), 0.0
            for topic in live:
                if gains[topic] >= _LEAST_GAIN and gains[topic] * weights[topic] > best_merit:
                    best, best_merit = topic, gains[topic] * weights[topic]
            if best < 0:
                break
            if self.size > _FEW_HITS and self._is_of_one_family(best):
                weights[best] = 0.0
                continue
            twins = self._cover(best, gains, worth)
            chosen.append([int(self.attributes[topic]) for topic in twins if weights[topic] > 0.0])
            for topic in twins:
                weights[topic] = 0.0
        return chosen

    def worth(self, asked: list[int], is_ignored: list[bool]) -> vec[float]:
        """Hits that are about the query count more than those that only mention it."""
        wanted = vec[i64](asked)
        worth = vec[float]([0.0 if ignored else 1.0 for ignored in is_ignored])
        for topic in range(len(self.attributes)):
            if self.attributes[topic] in wanted:
                for document in self._having(topic):
                    worth[document] = 0.0 if is_ignored[document] else _ABOUT_QUERY
        return worth

    def _is_of_one_family(self, topic: i64) -> bool:
        """Whether it has only a few hits, and those are near-copies: in effect it has one."""
        if self.counts[topic] > _FAMILY:
            return False
        documents = self._having(topic)
        first = self._rows[documents[0]]
        for document in documents[1:]:
            row = self._rows[document]
            if 2 * len([other for other in row if other in first]) < len(row):
                return False
        return True

    def _cover(self, chosen: i64, gains: vec[float], worth: vec[float]) -> vec[i64]:
        """Discount the chosen topic's documents. Returns it, and the topics with just those."""
        counts, twins = self.counts, vec[i64]()
        for document in self._having(chosen):
            row = self._rows[document]
            loss = worth[document] - min(worth[document], 1.0) * _REPEAT
            worth[document] -= loss
            for topic in row:
                gains[topic] -= loss
            if not len(twins):
                twins = append(twins, chosen)
                for topic in row:
                    if topic != chosen and counts[topic] == counts[chosen]:
                        twins = append(twins, topic)
            elif len(twins) > 1:
                twins = vec[i64]([topic for topic in twins if topic in row])
        return twins


def _weights(snapshot: Snapshot, sample: _Sample, unwanted: list[int]) -> vec[float]:
    """A topic tells more if its word is rare, if it narrows, and if it groups several hits.

    It also counts how many of the documents that have the word are here and about it, and how
    often it is a key term by itself: `crude` only ever comes with `crude oil`.
    """
    frequency, library = snapshot.term_frequency.values, float(len(snapshot.everything))
    weights = vec[float]([0.0] * len(sample.counts))
    fewest = 1 if sample.size <= _FEW_HITS else 2
    excluded = vec[i64](unwanted)
    for topic in range(len(weights)):
        count, own, attribute = (
            sample.counts[topic],
            sample.own_counts[topic],
            sample.attributes[topic],
        )
        if own and fewest <= count < sample.size and attribute not in excluded:
            term = attribute_term(attribute)
            if term is None and count == 1:
                continue  # its words say as much, and may lead further
            having = (
                float(count) / _PHRASE_FOCUS if term is None else float(max(frequency[term], 1))
            )
            rarity = min(
                math.log(1.0 + library / min(having, float(count) / _LEAST_FOCUS)), _RAREST
            )
            rest = 1.0 - float(count) / float(sample.size)
            focus = math.pow(float(count) / having, _FOCUS_POWER)
            weight = rarity * min(2.0 * rest, 1.0) * min(having, 3.0) * focus
            weight *= math.pow(float(own) / float(count), _OWN_POWER)
            weights[topic] = weight if count > 1 else weight * _SINGLE
    return weights
