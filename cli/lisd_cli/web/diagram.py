"""A concept's surroundings as a Hasse diagram: rows of equally wide boxes, and lines between."""

from collections.abc import Sequence
from typing import NamedTuple

from lisd.query.navigation.surroundings import Surroundings, Vertex


class CoverLine(NamedTuple):
    """From the row above. Its ends are in parts of the diagram's width."""

    top: float
    bottom: float
    touches_here: bool


class Row(NamedTuple):
    role: str
    concepts: Sequence[Vertex]
    lines: list[CoverLine]


def rows(around: Surroundings) -> list[Row]:
    """The current concept stands in the middle of its siblings."""
    half = len(around.beside) // 2
    middle = [*around.beside[:half], around.here, *around.beside[half:]]
    above, below = _untangled(around.above, middle), _untangled(around.below, middle)
    drawn = [
        Row("Broader", above, []),
        Row("Beside", middle, _lines(above, middle, around.here)),
        Row("Narrower", below, _lines(middle, below, around.here)),
    ]
    return [row for row in drawn if row.concepts]


def _untangled(row: Sequence[Vertex], middle: list[Vertex]) -> list[Vertex]:
    """Each moves towards those that it is joined to, which avoids most crossings."""

    def pull(concept: Vertex) -> float:
        places = [
            place
            for place, other in enumerate(middle)
            if other.query in concept.covers or concept.query in other.covers
        ]
        return sum(places) / len(places)

    return sorted(row, key=pull)


def _lines(upper: Sequence[Vertex], lower: Sequence[Vertex], here: Vertex) -> list[CoverLine]:
    return [
        CoverLine((top + 0.5) / len(upper), (bottom + 0.5) / len(lower), here in (cover, concept))
        for top, cover in enumerate(upper)
        for bottom, concept in enumerate(lower)
        if cover.query in concept.covers
    ]
