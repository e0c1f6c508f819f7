"""Marking words on the picture of a page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from lisd.model.recognition import Point, PrintedLine

if TYPE_CHECKING:
    from PIL.Image import Image

_YELLOW = (255, 235, 90)
_LEEWAY = 0.3  # of a letter, on either side of a word whose place is estimated


def pattern_of(phrases: Iterable[str]) -> re.Pattern[str] | None:
    """In any letter case. A word may be hyphenated, and a phrase may run on to the next line."""
    spelt = [
        r"\W+".join("\ufffe?".join(map(re.escape, word)) for word in phrase.split())
        for phrase in sorted(filter(str.strip, phrases), key=len, reverse=True)
    ]
    edge = r"[^\W\u0e00-\ud7ff]"  # from Thai on, words need no space between them
    return re.compile(rf"(?i)(?<!{edge})(?:{'|'.join(spelt)})(?!{edge})") if spelt else None


def printed_areas(lines: Sequence[PrintedLine], pattern: re.Pattern[str]) -> list[list[Point]]:
    """OCR tells only where a line lies, so its letters are taken to be equally wide."""
    spans = [found.span() for found in pattern.finditer("\n".join(line.text for line in lines))]
    starts = accumulate((len(line.text) + 1 for line in lines), initial=0)
    areas = []
    for (text, (top_left, top_right, bottom_right, bottom_left)), start in zip(
        lines, starts, strict=False
    ):
        for first, last in spans:
            if first < start + len(text) and last > start:
                left = max(first - start - _LEEWAY, 0) / len(text)
                right = min(last - start + _LEEWAY, len(text)) / len(text)
                top = [_between(top_left, top_right, part) for part in (left, right)]
                areas.append(top + [_between(bottom_left, bottom_right, p) for p in (right, left)])
    return areas


def _between(start: Point, end: Point, part: float) -> Point:
    return start[0] + part * (end[0] - start[0]), start[1] + part * (end[1] - start[1])


def marked(picture: Image, areas: list[list[Point]]) -> Image:
    """As with a highlighter, under which the print stays black."""
    from PIL import Image as Images
    from PIL import ImageChops, ImageDraw

    if not areas:
        return picture
    marks = Images.new("RGB", picture.size, "white")
    pen = ImageDraw.Draw(marks)
    for corners in areas:
        pen.polygon([(x * picture.width, y * picture.height) for x, y in corners], _YELLOW)
    return ImageChops.multiply(picture, marks)
