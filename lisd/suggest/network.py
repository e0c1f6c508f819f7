# mypyc: compile
"""A fixed function from a few numbers to a probability: one layer of tanh, then a logistic."""

from math import exp

from librt.vecs import vec
from mypy_extensions import i64


def _logistic(value: float) -> float:
    return 1.0 / (1.0 + exp(-max(value, -50.0)))


class Network:
    """A unit is a row of numbers: its weight in the sum, its bias, and a weight for each input."""

    def __init__(self, bias: float, units: list[list[float]]) -> None:
        self._bias = bias
        self._units = [vec[float](unit) for unit in units]

    def probability(self, inputs: list[float]) -> float:
        values = vec[float](inputs)
        total = self._bias
        for unit in self._units:
            if len(unit) != len(values) + 2:
                raise ValueError("the calibration was fitted to other signals")
            level = unit[1]
            for index in range(i64(len(values))):
                level += unit[index + 2] * values[index]
            total += unit[0] * (2.0 * _logistic(2.0 * level) - 1.0)
        return _logistic(total)
