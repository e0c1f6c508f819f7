"""Tiles whose areas follow their counts.

M. Bruls, K. Huizing and J. J. van Wijk, "Squarified Treemaps", 2000.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Tile(NamedTuple):
    """In parts of the whole map's width and height."""

    x: float
    y: float
    width: float
    height: float


def squarified(counts: Sequence[int], aspect: float) -> list[Tile]:
    """For positive counts, the largest first, on a map that is `aspect` times as wide as high."""
    total = sum(counts)
    areas = [aspect * count / total for count in counts]
    tiles: list[Tile] = []
    x, y = 0.0, 0.0
    while areas:
        is_column = aspect - x >= 1 - y  # a row is laid along the shorter side of what is left
        side, size = 1 - y if is_column else aspect - x, 1
        while size < len(areas) and _worst(areas[: size + 1], side) <= _worst(areas[:size], side):
            size += 1
        row, areas = areas[:size], areas[size:]
        depth, along = sum(row) / side, y if is_column else x
        for length in [area / depth for area in row]:
            box = (x, along, depth, length) if is_column else (along, y, length, depth)
            tiles.append(Tile(box[0] / aspect, box[1], box[2] / aspect, box[3]))
            along += length
        x, y = (x + depth, y) if is_column else (x, y + depth)
    return tiles


def _worst(row: list[float], side: float) -> float:
    """How many times as long as wide its thinnest tile is."""
    square = (sum(row) / side) ** 2
    return max(max(row) / square, square / min(row))
