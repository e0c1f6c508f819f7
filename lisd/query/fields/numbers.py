# mypyc: compile
"""The logic of numbers: a value entails the intervals that hold it."""

import math
from typing import Final

from pyroaring import BitMap

from lisd.model.rounding import power_of_ten, roundest
from lisd.model.values import NUMBERS
from lisd.query.fields.logic import Division, Logic, Scope, Step
from lisd.query.language.numbers import Interval, interval, interval_text
from lisd.query.language.syntax import Node, Value
from lisd.store.quantities import Series
from lisd.store.snapshot import Snapshot

_TAKES: Final = "takes a number such as 4 or 10mb, >4, <=4 or LOW..HIGH"
_MOST_RANGES: Final = 5
_SAMPLE: Final = 30  # values, by which the ranges are chosen: six to each


def series_of(snapshot: Snapshot, key: str) -> Series:
    known: dict[str, Series] = snapshot.cached("series", dict)
    if key not in known:
        known[key] = snapshot.quantities.series(key)
    return known[key]


class NumberLogic(Logic):
    def __init__(self, field: str, key: str) -> None:
        super().__init__(field, NUMBERS)
        self._key = key
        self._in_bytes = key == "size"

    def problem(self, formula: str) -> str:
        return "" if interval(formula) else _TAKES

    def documents(self, scope: Scope, formula: str) -> BitMap:
        ends = interval(formula)
        return series_of(scope.snapshot, self._key).between(ends[0], ends[1]) if ends else BitMap()

    def entails(self, formula: str, other: str) -> bool:
        inner, outer = interval(formula), interval(other)
        if inner is None or outer is None:
            return False
        return outer[0] <= inner[0] and inner[1] <= outer[1]

    def divide(self, scope: Scope, hits: BitMap, asked: str, most: int) -> Division:
        """A few values are offered singly, and more as ranges that together hold them all."""
        series = series_of(scope.snapshot, self._key).among(hits)
        bounds = interval(asked) if asked else None
        if bounds:  # a hit's other values are not what is being narrowed
            series = series.within(bounds[0], bounds[1])
        ranges = [(value, value) for value in series.distinct(min(most, 2 * _MOST_RANGES))]
        if len(series) and not ranges:
            ranges = self._ranges(series, bounds or (-math.inf, math.inf), min(most, _MOST_RANGES))
        steps = []
        for low, high in ranges:
            if 0 < (count := series.count(low, high)) < len(hits):
                steps.append(Step(self._condition(low, high), count))
        return Division([], steps)

    def _ranges(self, series: Series, bounds: Interval, most: int) -> list[Interval]:
        """With about as many values in each, and round ends."""
        values = series.sample(_SAMPLE)
        apart = not self._in_bytes and series.is_whole()  # then 1..10 is followed by 11..20
        low = bounds[0] if math.isinf(bounds[0]) else roundest(bounds[0], values[0])
        ranges: list[Interval] = []
        leeway = (len(values) - 1) / most / 3
        for part in range(1, most):
            middle = (len(values) - 1) * part / most
            before, after = values[int(middle - leeway)], values[int(middle + leeway) + 1]
            if apart:
                cut = roundest(before, after - 1)
            else:
                cut = roundest(math.nextafter(before, after), math.nextafter(after, before))
            if cut > low or (apart and cut == low):
                ranges.append((low, cut))
                low = cut + 1 if apart else cut
        high = bounds[1] if math.isinf(bounds[1]) else roundest(values[-1], bounds[1])
        return [*ranges, (low, high)]

    def wider(self, scope: Scope, formula: str) -> list[Node]:
        ends = interval(formula)
        if ends is None:
            return []
        low, high = ends
        margin = high - low if low < high and math.isfinite(high - low) else 0.0
        return [self._condition(-_raised(-low, margin), _raised(high, margin))]

    def _condition(self, low: float, high: float) -> Node:
        return Value(self.field, interval_text(low, high, self._in_bytes))

    def ordered(self, scope: Scope, hits: BitMap, reverse: bool, most: int) -> list[int]:
        return series_of(scope.snapshot, self._key).among(hits).ordered(reverse, most)


def _raised(end: float, margin: float) -> float:
    """The upper end of a wider range. With no margin, it gains one in its last digit.

    It stops at zero on its way up, so that a range of amounts gets no negative lower end.
    """
    if math.isinf(end) or not (end or margin):
        return end
    if not margin:
        rounded = float(f"{end:.15g}")
        if rounded > end:  # it was a strict bound
            return rounded
        digits, _, exponent = f"{abs(end):.3e}".partition("e")  # four digits, as a year has
        margin = power_of_ten(int(exponent) - len(digits.rstrip("0")) + 2)
        margin = margin / 2 if end == -margin else margin
        return float(f"{end + margin:.4g}")
    if end <= 0 < end + margin:
        return 0.0
    return roundest(end + margin / 2, end + margin)
