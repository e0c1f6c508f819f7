# mypyc: compile
"""Clustering by cosine: moving one document at a time, and merging whole clusters.

A document is compared with its own cluster as that would be without it. Plain k-means leaves it
in, and with sparse vectors it then nearly always finds itself nearest and stays where it began.
In a centroid, large sums are damped, so that a big cluster's few commonest terms do not drown the
many that tell it from its neighbours.
"""

from math import sqrt
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.ingest.subjects.vectors import Vector, rarity
from lisd.model.best import best
from lisd.store.sequences import Tally

NOWHERE: Final = -1  # the label of a document in no cluster
_CENTROID_SCALE: Final = 10_000.0  # stored weights are whole numbers
_SETTLED: Final = 200  # a pass that moves fewer than one document in so many is the last
_SAME: Final = 0.7  # a cosine of centroids; distinct newsgroups stay below 0.6
_KNEE: Final = 3.0  # where damping sets in; the best of 1, 3 and 8 on the notes and on the posts
_ZERO: Final = 1e-6  # what rounding leaves of an emptied sum


@final
class Matrix:
    """Unit rows of tf-idf. The idf is that among just these, so what they all share is ignored."""

    def __init__(self, vectors: list[Vector]) -> None:
        tally = Tally(sum([len(vector.terms) for vector in vectors]))
        self.rows = [
            Vector(vec[i64]([tally.add(term, 1) for term in vector.terms]), vector.weights)
            for vector in vectors
        ]
        self.terms = tally.items  # of each column
        self.rarities = vec[float]([rarity(count, len(vectors)) for count in tally.counts])
        self.rows = [self._unit(row) for row in self.rows]

    def _unit(self, row: Vector) -> Vector:
        columns, weights = vec[i64](capacity=len(row.terms)), vec[float](capacity=len(row.terms))
        square = 0.0
        for index in range(len(row.terms)):
            weight = row.weights[index] * self.rarities[row.terms[index]]
            if weight:
                columns, weights = append(columns, row.terms[index]), append(weights, weight)
                square += weight * weight
        length = sqrt(square)
        for index in range(len(weights)):
            weights[index] /= length
        return Vector(columns, weights)


@final
class Clusters:
    def __init__(self, matrix: Matrix, labels: list[int]) -> None:
        """The labels are renumbered from zero."""
        numbers = {label: at for at, label in enumerate(sorted(set(labels) - {NOWHERE}))}
        self.labels = [NOWHERE] * len(labels)
        self._matrix = matrix
        self._count: i64 = len(numbers)
        self._sums = vec[float]([0.0] * (len(matrix.terms) * len(numbers)))  # by column
        self._centroids = self._sums[:]  # the same, damped
        self._squares = vec[float]([0.0] * len(numbers))  # of each centroid's length
        for row, label in enumerate(labels):
            if label != NOWHERE and len(matrix.rows[row].terms):
                self._move(row, numbers[label])

    def refine(self, passes: int) -> None:
        """Move each document to its nearest cluster, again and again."""
        labels = self.labels
        for _ in range(passes):
            moved = 0
            for row in range(len(labels)):
                nearest = self._nearest(row)
                if nearest != labels[row]:
                    self._move(row, nearest)
                    moved += 1
            if moved * _SETTLED < len(labels):
                return

    def _nearest(self, row: int) -> int:
        vector, count, centroids = self._matrix.rows[row], self._count, self._centroids
        products, squares = vec[float]([0.0] * count), self._squares[:]
        for index in range(len(vector.terms)):
            start, weight = vector.terms[index] * count, vector.weights[index]
            for cluster in range(count):
                products[cluster] += weight * centroids[start + cluster]
        own: i64 = self.labels[row]
        if own != NOWHERE:
            products[own] = 0.0
            for index in range(len(vector.terms)):
                at, weight = vector.terms[index] * count + own, vector.weights[index]
                without = _damped(self._sums[at] - weight)
                products[own] += weight * without
                squares[own] += without * without - centroids[at] * centroids[at]
        nearest: i64 = NOWHERE
        highest = 0.0
        for cluster in range(count):
            if products[cluster] and products[cluster] / sqrt(squares[cluster]) > highest:
                nearest, highest = cluster, products[cluster] / sqrt(squares[cluster])
        return nearest

    def _move(self, row: int, label: int) -> None:
        self._add(self._matrix.rows[row], self.labels[row], -1.0)
        self._add(self._matrix.rows[row], label, 1.0)
        self.labels[row] = label

    def _add(self, vector: Vector, cluster: i64, sign: float) -> None:
        if cluster == NOWHERE:
            return
        for index in range(len(vector.terms)):
            at, weight = vector.terms[index] * self._count + cluster, sign * vector.weights[index]
            self._sums[at] += weight
            before, after = self._centroids[at], _damped(self._sums[at])
            self._centroids[at] = after
            self._squares[cluster] += after * after - before * before

    def merged(self, fewest: int, most: int, cheap: float) -> "Clusters":
        """Merge the cheapest pair until at most `most` are left, and on while that is `cheap`.

        As in Ward's method, the cost is what the documents lose in likeness to their centroids,
        here on average over all documents.
        """
        count, products = self._count, self._products()
        merged_into = list(range(count))
        alive = vec[i64](sorted(set(self.labels) - {NOWHERE}))
        while len(alive) > fewest:
            cost, kept, gone = _cheapest_pair(products, count, alive)
            if len(alive) <= most and cost > cheap * len(self.labels):
                break
            for other in range(count):
                products[kept * count + other] += products[gone * count + other]
            for other in range(count):
                products[other * count + kept] += products[other * count + gone]
            merged_into = [kept if target == gone else target for target in merged_into]
            alive = vec[i64]([cluster for cluster in alive if cluster != gone])
        labels = [label if label == NOWHERE else merged_into[label] for label in self.labels]
        return Clusters(self._matrix, labels)

    def _products(self) -> vec[float]:
        """The dot product of each pair of sums."""
        count, sums = self._count, self._sums
        products = vec[float]([0.0] * (count * count))
        for column in range(len(self._matrix.terms)):
            start = column * count
            for one in range(count):
                weight = sums[start + one]
                if weight > _ZERO:
                    for other in range(count):
                        products[one * count + other] += weight * sums[start + other]
        return products

    def centroid(self, cluster: i64, most: i64) -> dict[int, int]:
        """Its heaviest terms, times their idf: a product with a plain `Vector` ranks clusters."""
        terms, rarities = self._matrix.terms, self._matrix.rarities
        weights = vec[float](
            [self._centroids[at * self._count + cluster] for at in range(len(terms))]
        )
        present = vec[i64]([column for column in range(len(terms)) if weights[column]])
        kept = best(weights, present, most)
        scale = _CENTROID_SCALE / sqrt(self._squares[cluster])
        return {terms[at]: int(weights[at] * rarities[at] * scale) + 1 for at in kept}


def _damped(total: float) -> float:
    """Nearly the sum itself while it is small, and like its square root when it is large."""
    return total / sqrt(1.0 + total / _KNEE) if total > _ZERO else 0.0


def _cheapest_pair(products: vec[float], count: i64, alive: vec[i64]) -> tuple[float, int, int]:
    lengths = vec[float]([sqrt(max(products[at * count + at], 0.0)) for at in range(count)])
    least, pair = float("inf"), (0, 0)
    for first in range(len(alive)):
        one = alive[first]
        for second in range(first):
            other = alive[second]
            product = products[one * count + other]
            squares = products[one * count + one] + products[other * count + other]
            cost = lengths[one] + lengths[other] - sqrt(squares + 2.0 * product)
            if product > _SAME * lengths[one] * lengths[other]:
                cost = -product / (lengths[one] * lengths[other])  # free, and the likest first
            if cost < least:
                least, pair = cost, (int(other), int(one))
    return least, pair[0], pair[1]
