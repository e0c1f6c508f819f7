# mypyc: compile
"""Choosing the topics that divide a set of hits."""

import math
from typing import Final, NamedTuple

from librt.vecs import append, vec
from mypy_extensions import i32, i64
from pyroaring import BitMap

from lisd.store.attributes import is_tag
from lisd.store.lattice import attributes_of
from lisd.store.numbers import Numbers
from lisd.store.sequences import Tally
from lisd.store.snapshot import Snapshot

_REPEAT: Final = 0.25  # what a hit is worth to a topic once another topic has covered it
_SINGLE: Final = 0.1  # a topic of one hit is a last resort
_FEW_HITS: Final = 20  # with more, it is no resort at all
_LEAST_GAIN: Final = 0.5  # so a few hits get a few topics, and not ten that say the same
_SAMPLE: Final = 400  # topics are chosen on this many hits, and then counted on all
_MOST_TWINS: Final = 2


class Topic(NamedTuple):
    attribute: int
    documents: BitMap  # the hits that are about it
    twins: list[int]  # other key terms with just those hits


def divide(
    snapshot: Snapshot, hits: BitMap, most: int, unwanted: list[int]
) -> tuple[list[int], list[Topic]]:
    """The key terms that all hits share, and the topics that best divide them, largest first."""
    if not hits:
        return [], []
    sample = hits.to_array()[:: -(-len(hits) // _SAMPLE)].tolist()
    topics, about = Topics(snapshot.lattice.packed_descriptions(sample)), snapshot.about
    chosen = []
    for _, topic, twins in topics.choose(
        most, snapshot.term_frequency, len(snapshot.everything), unwanted
    ):
        documents = hits & about(topic)
        twins = [twin for twin in twins[:_MOST_TWINS] if hits & about(twin) == documents]
        chosen.append(Topic(topic, documents, twins))
    chosen.sort(key=lambda topic: -len(topic.documents))
    return [topic for topic in topics.shared() if hits <= about(topic)], chosen


class Topics:
    """The key terms of some documents, read from their packed descriptions."""

    def __init__(self, descriptions: list[bytes]) -> None:
        self.documents: i64 = len(descriptions)
        size: i64 = 0
        for description in descriptions:
            size += len(description) >> 2
        tally = Tally(size)
        # A place is one topic of one document. A topic's places are linked, from the last.
        topics, owners, earlier, latest = _zeros(size), _zeros(size), _zeros(size), _zeros(size)
        starts = _zeros(self.documents + 1)
        place: i64 = 0
        for document in range(self.documents):
            for attribute in attributes_of(descriptions[document]):
                if not is_tag(attribute):
                    topic = tally.add(i64(attribute), 1)
                    topics[place], owners[place] = i32(topic), i32(document)
                    earlier[place], latest[topic] = latest[topic], i32(place + 1)
                    place += 1
            starts[document + 1] = i32(place)
        self._attributes, self._counts = tally.items, tally.counts
        self._topics, self._owners, self._starts = topics, owners, starts
        self._earlier, self._latest = earlier, latest  # a place plus one

    def shared(self) -> list[int]:
        counts = self._counts
        return [self._attributes[i] for i in range(len(counts)) if counts[i] == self.documents]

    def choose(
        self, most: i64, frequency: Numbers, library: i64, unwanted: list[int]
    ) -> list[tuple[int, int, list[int]]]:
        """Greedily, the topic that covers most hits not yet covered, weighed by how telling it is.

        Each comes after its count here, and before the topics with just the same documents.
        """
        weights = self._weights(frequency, library, unwanted)
        live = vec[i64]([i for i in range(len(weights)) if weights[i] > 0.0])
        gains = vec[float]([float(count) for count in self._counts])
        worth = vec[float]([1.0] * self.documents)
        chosen: list[tuple[int, int, list[int]]] = []
        while len(chosen) < most:
            best, best_merit = i64(-1), 0.0
            for topic in live:
                if gains[topic] >= _LEAST_GAIN and gains[topic] * weights[topic] > best_merit:
                    best, best_merit = topic, gains[topic] * weights[topic]
            if best < 0:
                break
            twins = self._cover(best, gains, worth)
            named = [int(self._attributes[topic]) for topic in twins if weights[topic] > 0.0]
            chosen.append((int(self._counts[best]), named[0], named[1:]))
            for topic in twins:
                weights[topic] = 0.0
        return chosen

    def _weights(self, frequency: Numbers, library: i64, unwanted: list[int]) -> vec[float]:
        """A topic tells more if its word is rare, if it narrows, and if it groups several hits.

        It also counts how many of the documents that have the word are here and about it.
        """
        weights = vec[float]([0.0] * len(self._counts))
        fewest = 1 if self.documents <= _FEW_HITS else 2
        excluded = vec[i64](unwanted)
        for topic in range(len(weights)):
            count, attribute = self._counts[topic], self._attributes[topic]
            if fewest <= count < self.documents and attribute not in excluded:
                having = float(max(frequency.values[attribute >> 1], 1))
                rarity = math.log(1.0 + float(library) / having)
                rest = 1.0 - float(count) / float(self.documents)
                focus = math.sqrt(math.sqrt(math.sqrt(float(count) / having)))
                weight = min(rarity, 4.0) * min(2.0 * rest, 1.0) * min(having, 3.0) * focus
                weights[topic] = weight if count > 1 else weight * _SINGLE
        return weights

    def _cover(self, chosen: i64, gains: vec[float], worth: vec[float]) -> vec[i64]:
        """Discount the chosen topic's documents. Returns it, and the topics with just those."""
        topics, counts = self._topics, self._counts
        twins = vec[i64]([chosen])
        place = last = i64(self._latest[chosen]) - 1
        while place >= 0:
            document = i64(self._owners[place])
            start, end = i64(self._starts[document]), i64(self._starts[document + 1])
            loss = worth[document] * (1.0 - _REPEAT)
            worth[document] -= loss
            for index in range(start, end):
                topic = i64(topics[index])
                gains[topic] -= loss
                if place == last and topic != chosen and counts[topic] == counts[chosen]:
                    twins = append(twins, topic)
            if len(twins) > 1:
                twins = vec[i64]([topic for topic in twins if i32(topic) in topics[start:end]])
            place = i64(self._earlier[place]) - 1
        return twins


def _zeros(length: i64) -> vec[i32]:
    return vec[i32]([0] * length)
