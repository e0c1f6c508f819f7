# mypyc: compile
"""Which of some documents have which topics, in flat arrays."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from lisd.store.key_terms import KeyTerms

_SCATTER: Final = 2654435761  # Knuth's multiplier for hashing


@final
class TopicSample:
    """Documents and topics are numbered from zero, the topics in the order of their appearance.

    Most topics have just one document. So it keeps only those with the `fewest` or more.
    """

    def __init__(self, described: list[KeyTerms], fewest: i32) -> None:
        self.size: i64 = len(described)
        slots, sizes = _counted(described)
        room = len(slots) // i64(fewest)
        attributes, counts, own_counts = _zeros(room), _zeros(room), _zeros(room)
        row_ends, rows = _zeros(self.size + 1), _zeros(len(slots))
        column_ends, columns = _zeros(room), _zeros(len(slots))
        seen = kept = topics = reserved = i64(0)
        for document in range(self.size):
            own, given = described[document].count, described[document].topics
            for place in range(len(given)):
                slot = i64(slots[seen + place])
                if sizes[slot] >= fewest:  # it is new, and its slot holds its number from now on
                    attributes[topics], counts[topics] = given[place], sizes[slot]
                    column_ends[topics] = i32(reserved)
                    reserved += i64(sizes[slot])
                    sizes[slot] = i32(~topics)
                    topics += 1
                if sizes[slot] < 0:
                    topic = ~i64(sizes[slot])
                    rows[kept] = i32(topic)
                    kept += 1
                    columns[i64(column_ends[topic])] = i32(document)
                    column_ends[topic] += 1
                    own_counts[topic] += i32(place < own)
            seen += len(given)
            row_ends[document + 1] = i32(kept)
        self.attributes = attributes[:topics]
        self.counts = counts[:topics]
        self.own_counts = own_counts[:topics]  # where it is not merely entailed
        self._row_ends, self._rows = row_ends, rows
        self._column_ends, self._columns = column_ends, columns

    def topics(self, document: i64) -> vec[i32]:
        return self._rows[i64(self._row_ends[document]) : i64(self._row_ends[document + 1])]

    def documents(self, topic: i64) -> vec[i32]:
        """In ascending order."""
        end = i64(self._column_ends[topic])
        return self._columns[end - i64(self.counts[topic]) : end]

    def shared(self) -> list[int]:
        """The attributes that all documents have."""
        counts, size = self.counts, i32(self.size)
        return [int(self.attributes[i]) for i in range(len(counts)) if counts[i] == size]


def _zeros(count: i64) -> vec[i32]:
    return vec[i32]([0] * count)


def _counted(described: list[KeyTerms]) -> tuple[vec[i32], vec[i32]]:
    """A hash table's slot for each topic of each document, and how many fall into each slot.

    A `Tally` would also list the topics that come only once, at three times the cost.
    """
    total: i64 = 0
    for terms in described:
        total += len(terms.topics)
    mask: i64 = 1
    while mask < total + total // 4:
        mask = 2 * mask + 1
    attributes, sizes, slots = _zeros(mask + 1), _zeros(mask + 1), _zeros(total)
    seen: i64 = 0
    for terms in described:
        for attribute in terms.topics:
            slot = (i64(attribute) * _SCATTER >> 16) & mask
            while attributes[slot] != attribute and sizes[slot]:
                slot = (slot + 1) & mask
            attributes[slot], slots[seen] = attribute, i32(slot)
            sizes[slot] += 1
            seen += 1
    return slots, sizes
