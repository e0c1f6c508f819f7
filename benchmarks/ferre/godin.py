"""Godin's incremental algorithm (Godin, Missaoui and Alaoui, 1995), for the set of concepts.

It intersects the new description with existing intents, smallest first, so that the first concept
to give an intersection is its generator. An index spares it the concepts that share no attribute.
"""

from librt.vecs import append, vec
from mypy_extensions import i32, i64
from ordered_sets import common, key


class Godin:
    def __init__(self, width: int) -> None:
        self.intents = vec[vec[i32]]()
        self.extents = vec[vec[i32]]()
        self._having = vec[vec[i64]]([vec[i64]()] * width)  # attribute -> concepts
        self._visitor = vec[i32]()  # the last object that visited each concept
        self._top: i64 = 0
        self._widest: i64 = 0

    def add(self, obj: i32, description: vec[i32]) -> None:
        met: set[bytes] = set()
        for bucket in self._by_size(obj, description):
            for concept in bucket:
                shared = common(description, self.intents[concept])
                if (name := key(shared)) in met:
                    continue
                met.add(name)
                if len(shared) == len(self.intents[concept]):
                    self.extents[concept] = append(self.extents[concept], obj)
                else:
                    self._create(shared, vec[i32](self.extents[concept]), obj)
                if len(shared) == len(description):
                    return
        self._create(description, vec[i32](), obj)

    def _by_size(self, obj: i32, description: vec[i32]) -> vec[vec[i64]]:
        """The top and the concepts that share an attribute, in buckets by size of intent."""
        buckets = vec[vec[i64]]([vec[i64]()] * (self._widest + 1))
        if len(self.intents):
            buckets[0] = append(buckets[0], self._top)
            self._visitor[self._top] = obj
        for attribute in description:
            for concept in self._having[i64(attribute)]:
                if self._visitor[concept] != obj:
                    self._visitor[concept] = obj
                    size = len(self.intents[concept])
                    buckets[size] = append(buckets[size], concept)
        return buckets

    def _create(self, intent: vec[i32], extent: vec[i32], obj: i32) -> None:
        concept = len(self.intents)
        self.intents = append(self.intents, intent)
        self.extents = append(self.extents, append(extent, obj))
        self._visitor = append(self._visitor, obj)
        for attribute in intent:
            self._having[i64(attribute)] = append(self._having[i64(attribute)], concept)
        self._widest = max(self._widest, len(intent))
        if len(intent) < len(self.intents[self._top]):
            self._top = concept


def concepts(rows: list[list[int]], width: int) -> dict[bytes, vec[i32]]:
    godin = Godin(width)
    for obj, row in enumerate(rows):
        godin.add(obj, vec[i32](row))
    return {key(godin.intents[c]): godin.extents[c] for c in range(len(godin.intents))}
