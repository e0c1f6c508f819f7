"""What OCR makes of a picture."""

from typing import NamedTuple

Point = tuple[float, float]
"""Across and down, in parts of the picture's width and height."""


class PrintedLine(NamedTuple):
    text: str
    corners: tuple[Point, ...]  # four, clockwise from the top left of its first letter


class Recognition(NamedTuple):
    text: str = ""  # the lines, in the order in which they are read
    lines: tuple[PrintedLine, ...] = ()
