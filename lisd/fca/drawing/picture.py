"""A drawing as plain shapes, in points from the lower left, for any format to write out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lisd.fca.drawing.labels import Line

RADIUS = 5.0  # of a concept's circle

Point = tuple[float, float]


class Box(NamedTuple):
    """Lines of text, one above the other."""

    centre: Point
    width: float
    height: float
    lines: list[Line]


class Circle(NamedTuple):
    """Its upper half is filled if attributes stand at it, and its lower half if objects do."""

    centre: Point
    upper: bool
    lower: bool


@dataclass(frozen=True)
class Picture:
    """An edge is its two ends, or a start and then three points per Bézier segment."""

    width: float
    height: float
    edges: list[list[Point]]
    boxes: list[Box] = field(default_factory=list)  # concepts with their labels inside
    circles: list[Circle] = field(default_factory=list)
    labels: list[Box] = field(default_factory=list)  # beside the circles
