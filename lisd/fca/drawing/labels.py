"""The lines of text of a node, and the room that they take."""

import textwrap
import unicodedata
from functools import partial
from typing import NamedTuple

from lisd.fca.drawing.hasse import Hasse, Node

NAMES = 8  # of each kind in one node
CHARACTERS = 24  # in a line
SHORT = 18  # characters in a name that is never wrapped
BORDER, FILL, EDGE = "5B7FA6", "F3F7FC", "98A4B3"


class Style(NamedTuple):
    colour: str
    points: int
    bold: bool = False


ATTRIBUTE = Style("1A4F8B", 12, bold=True)
OBJECT = Style("222222", 11)
COUNT = Style("666666", 10)


class Line(NamedTuple):
    """Sizes are in points. A name's first line stands a little apart from the name before."""

    text: str
    style: Style
    first: bool = True

    @property
    def height(self) -> float:
        return self.style.points * (1.45 if self.first else 1.15)

    @property
    def width(self) -> float:
        """Enough in any common sans serif, since the reader's fonts are unknown."""
        return sum(map(_ems, self.text)) * self.style.points * (1.12 if self.style.bold else 1)


def attribute_lines(node: Node) -> list[Line]:
    return _lines(node.attributes, ATTRIBUTE)


def object_lines(node: Node, diagram: Hasse) -> list[Line]:
    support = [Line(f"{node.support:,}", COUNT)] if diagram.supports else []
    return _lines(node.objects, OBJECT) + support


def _lines(names: tuple[str, ...], style: Style) -> list[Line]:
    lines = []
    shown = names if len(names) <= NAMES else names[: NAMES // 2]
    for name in shown:
        lines += [Line(part, style, first=i == 0) for i, part in enumerate(_wrapped(name))]
    if len(shown) < len(names):
        lines.append(Line(f"and {len(names) - len(shown):,} more", style._replace(bold=False)))
    return lines


def _wrapped(name: str) -> list[str]:
    """In lines of even length. A wide row makes a flat drawing, so two short lines beat one."""
    wrap = partial(textwrap.wrap, _visible(name), max_lines=4, placeholder="…")
    lines = wrap(CHARACTERS)
    most = max(len(lines), 2 if len(_visible(name)) > SHORT else 1)
    narrower = (wrap(width) for width in range(SHORT // 2, CHARACTERS))
    return next((n for n in narrower if len(n) <= most and " ".join(n) == " ".join(lines)), lines)


def _visible(name: str) -> str:
    """With escapes for controls, which XML forbids, and for marks that turn the text around."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in ("Cc", "Cs", "Cn", "Zl", "Zp")
        or unicodedata.bidirectional(character) in ("LRO", "RLO", "LRE", "RLE", "PDF")
        else character
        for character in name
    )


def _ems(character: str) -> float:
    if character in " fijlrtI.,:;'!|()/-":
        return 0.37
    if character in "mwMW@%…" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.62 if character.isascii() and character.isalnum() and not character.isupper() else 0.76
