# mypyc: compile
"""Write a document as a mix of examples: a ridge regression, solved when it is needed.

With the examples as unit rows of X and the newcomer as q, the mix solves (XXᵀ + λI) mix = Xq.
A ridge classifier trained on these examples would score any label as the sum of the mix over the
examples that have it. So one solution serves every label, and nothing is ever trained or stored.

scipy.sparse gives the same mix, but importing it takes three times as long as a whole
`lisd suggest` (0.34 s against 0.12), and a fit of 300 examples then takes 1.5 ms against 0.9.
"""

from math import log, sqrt
from typing import Final, NamedTuple

from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.store.numbers import Numbers, largest
from lisd.store.sequences import Tally
from lisd.suggest.profiles import Profile

_RIDGE: Final = 0.3
_LEAST_RARITY: Final = 0.1
_TOLERANCE: Final = 0.02
_MOST_STEPS: Final = 20
_CLOSEST: Final = 5
_PEERS: Final = 3


class Cosines(NamedTuple):
    """Cosines between the newcomer, the examples with a label (members) and the others."""

    nearest: float  # the newcomer to its nearest member
    close: float  # the newcomer to its few nearest members
    cohesion: float  # those members to each other; zero if there is only one
    nearest_other: float  # the newcomer to the nearest example that is no member
    others: float  # the newcomer to all of those
    contrast: float  # the nearest members to all of those


class Fit:
    """Examples are named by their positions. `frequency` and `size` describe the library."""

    def __init__(
        self, newcomer: Profile, examples: list[Profile], frequency: Numbers, size: i64
    ) -> None:
        rows = [*examples, newcomer]
        entries: i64 = 0
        for row in rows:
            entries += len(row.terms)
        terms = Tally(entries)
        starts = vec[i64]([0])
        columns, owners = vec[i64]([0] * entries), vec[i64]([0] * entries)
        latest, earlier = vec[i64]([-1] * entries), vec[i64]([0] * entries)
        entry: i64 = 0
        for row in rows:
            for term in row.terms:
                columns[entry] = column = terms.add(term, 1)
                owners[entry] = len(starts) - 1
                earlier[entry], latest[column] = latest[column], entry
                entry += 1
            starts = append(starts, entry)
        self._rows = owners
        self._latest, self._earlier = latest, earlier  # the entries of each column, as a chain
        self._size: i64 = len(examples)
        self._terms = terms.items
        self._starts = starts
        self._columns = columns
        self._values = _unit_rows(rows, columns, _rarities(terms, len(rows), frequency, size))
        self._total = self._zeros()
        for example in range(self._size):
            self._add_row(self._total, example, 1.0)
        self._cosines = self._cosines_of(self._size)
        self._counts = terms.counts
        self._peers: dict[int, list[int]] = {}
        self.mix = self._solve()

    def share(self, members: list[int]) -> float:
        """The part of the mix that these examples make up."""
        total = 0.0
        for member in members:
            total += self.mix[member]
        return total

    def rival(self, members: list[int], labels: list[list[int]]) -> float:
        """The largest share that any label gets from examples that are not these members."""
        rest = self.mix[:]
        for member in members:
            rest[member] = 0.0
        best = 0.0
        for label in labels:
            total = 0.0
            for example in label:
                total += rest[example]
            best = max(best, total)
        return best

    def explained(self) -> float:
        """How much of the newcomer the mix accounts for, from 0 to 1."""
        return _dot(self.mix, self._cosines)

    def novelty(self) -> tuple[float, float]:
        """The weight on terms that no other row has: of the newcomer, and of a mean example."""
        end = self._starts[self._size]
        return self._lone(end, len(self._columns)), self._lone(0, end) / float(self._size)

    def _lone(self, start: i64, end: i64) -> float:
        total = 0.0
        for entry in range(start, end):
            if self._counts[self._columns[entry]] == 1:
                total += self._values[entry] * self._values[entry]
        return total

    def consistency(self, members: list[int]) -> float:
        """Whether words tell this label at all: the share of members among the peers of members."""
        inside = set(members)
        agreeing = total = 0.0
        for member in largest(self._cosines, vec[i64](members), _CLOSEST):
            weight = 1.0
            for peer in self._peers_of(member):
                total += weight
                agreeing += weight if peer in inside else 0.0
                weight /= 2.0
        return agreeing / total if total else 0.0

    def _peers_of(self, example: int) -> list[int]:
        if example not in self._peers:
            cosines = self._cosines_of(example)
            cosines[example] = 0.0
            self._peers[example] = largest(cosines, vec[i64](range(self._size)), _PEERS)
        return self._peers[example]

    def _cosines_of(self, row: i64) -> vec[float]:
        """With each example. Only the entries of this row's own terms are visited."""
        values, rows, earlier = self._values, self._rows, self._earlier
        cosines = vec[float]([0.0] * (self._size + 1))
        for entry in range(self._starts[row], self._starts[row + 1]):
            other = self._latest[self._columns[entry]]
            while other >= 0:
                cosines[rows[other]] += values[entry] * values[other]
                other = earlier[other]
        return cosines[: self._size]

    def leading(self, most: i64) -> list[int]:
        return largest(self.mix, vec[i64](range(self._size)), most)

    def likeness(self, members: list[int]) -> Cosines:
        closest = largest(self._cosines, vec[i64](members), _CLOSEST)
        centre = self._zeros()
        close = overlap = 0.0
        for member in closest:
            close += self._cosines[member]
            overlap += self._product(member, centre)
            self._add_row(centre, member, 1.0)
        others = self._cosines[:]
        contrast = _dot(centre, self._total)
        for member in members:
            others[member] = 0.0
            contrast -= self._product(member, centre)
        total = nearest_other = 0.0
        for cosine in others:
            total += cosine
            nearest_other = max(nearest_other, cosine)
        count, rest = float(len(closest)), float(len(others) - len(members))
        return Cosines(
            self._cosines[closest[0]] if closest else 0.0,
            close / max(count, 1.0),
            overlap / max(count * (count - 1.0) / 2.0, 1.0),
            nearest_other,
            total / max(rest, 1.0),
            max(contrast, 0.0) / max(count * rest, 1.0),
        )

    def reasons(self, members: list[int], most: i64) -> list[int]:
        """The newcomer's terms that add most to these examples' share, best first."""
        first, end = self._starts[self._size], self._starts[self._size + 1]
        gains = self._zeros()
        for member in members:
            if self.mix[member] > 0.0:
                self._add_row(gains, member, self.mix[member])
        for entry in range(first, end):
            gains[self._columns[entry]] *= self._values[entry]
        return [int(self._terms[at]) for at in largest(gains, self._columns[first:end], most)]

    def _solve(self) -> vec[float]:
        """Conjugate gradients, which need only products with the sparse rows."""
        mix = vec[float]([0.0] * self._size)
        residual, direction = self._cosines[:], self._cosines[:]
        error = _dot(residual, residual)
        enough = error * _TOLERANCE * _TOLERANCE / float(self._size + 1)
        for _ in range(_MOST_STEPS):
            if error <= enough:
                break
            blend = self._zeros()
            for row in range(self._size):
                self._add_row(blend, row, direction[row])
            image = self._products(blend)
            _combine(image, 1.0, direction, _RIDGE)
            step = error / _dot(direction, image)
            _combine(mix, 1.0, direction, step)
            _combine(residual, 1.0, image, -step)
            previous, error = error, _dot(residual, residual)
            _combine(direction, error / previous, residual, 1.0)
        return mix

    def _zeros(self) -> vec[float]:
        return vec[float]([0.0] * len(self._terms))

    def _add_row(self, target: vec[float], row: i64, factor: float) -> None:
        columns, values = self._columns, self._values
        for entry in range(self._starts[row], self._starts[row + 1]):
            target[columns[entry]] += factor * values[entry]

    def _product(self, row: i64, dense: vec[float]) -> float:
        columns, values = self._columns, self._values
        total = 0.0
        for entry in range(self._starts[row], self._starts[row + 1]):
            total += dense[columns[entry]] * values[entry]
        return total

    def _products(self, dense: vec[float]) -> vec[float]:
        products = vec[float]([0.0] * self._size)
        for row in range(self._size):
            products[row] = self._product(row, dense)
        return products


def _rarities(terms: Tally, rows: i64, frequency: Numbers, size: i64) -> vec[float]:
    """A term is as rare as it is among the rows or in the library, whichever is rarer.

    So untagged documents can show that a term is distinctive, but never take its weight away.
    """
    rarities = vec[float]([0.0] * len(terms.items))
    scale = float(rows) / float(size)
    for index in range(len(rarities)):
        term = terms.items[index]
        expected = scale * float(frequency.values[term]) if term > 0 else 0.0
        having = min(float(terms.counts[index]), max(expected, 1.0))
        rarities[index] = sqrt(_LEAST_RARITY + log(float(rows + 1) / having))
    return rarities


def _unit_rows(rows: list[Profile], columns: vec[i64], rarities: vec[float]) -> vec[float]:
    values = vec[float]([0.0] * len(columns))
    end: i64 = 0
    for row in rows:
        start = end
        square = 0.0
        for weight in row.weights:
            values[end] = value = weight * rarities[columns[end]]
            square += value * value
            end += 1
        scale = 1.0 / sqrt(square) if square else 0.0
        for entry in range(start, end):
            values[entry] *= scale
    return values


def _dot(left: vec[float], right: vec[float]) -> float:
    total = 0.0
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


def _combine(target: vec[float], keep: float, other: vec[float], factor: float) -> None:
    for index in range(len(target)):
        target[index] = keep * target[index] + factor * other[index]
