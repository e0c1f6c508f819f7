"""Line diagrams as SVG and TikZ, and in files."""

import html
import os
from collections.abc import Iterator
from pathlib import Path

from lisd.fca.drawing.hasse import Hasse, diagram_of
from lisd.fca.drawing.labels import ATTRIBUTE, BORDER, COUNT, EDGE, FILL, OBJECT, Line
from lisd.fca.drawing.layout import Box, Point, lay_out, to_dot
from lisd.fca.errors import FcaError, LimitError
from lisd.fca.relation import Source

TEX_POINTS = 16_000
MARGIN = 10
NOTE = 24  # points below the diagram for what was left out

_TEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}"}
)


def to_svg(diagram: Hasse | Source) -> str:
    diagram = diagram_of(diagram)
    layout, note = lay_out(diagram), Line(diagram.left_out, COUNT)
    width = max(layout.width, note.width) + 2 * MARGIN
    height = layout.height + 2 * MARGIN + (NOTE if note.text else 0)
    left, top = (layout.width - width) / 2, -layout.height - MARGIN  # y is negated throughout
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}pt" height="{height:.0f}pt" '
        f'viewBox="{left:.1f} {top:.1f} {width:.1f} {height:.1f}" text-anchor="middle" '
        'font-family="Helvetica, Arial, sans-serif">',
        f'<rect x="{left:.1f}" y="{top:.1f}" width="100%" height="100%" fill="white"/>',
    ]
    for curve in layout.curves:
        start, *rest = (f"{x:.1f},{-y:.1f}" for x, y in curve)
        parts.append(f'<path d="M{start} C{" ".join(rest)}" fill="none" stroke="#{EDGE}"/>')
    for box in layout.boxes:
        x, y = box.centre
        parts.append(
            f'<rect x="{x - box.width / 2:.1f}" y="{-y - box.height / 2:.1f}" rx="5" '
            f'width="{box.width:.1f}" height="{box.height:.1f}" fill="#{FILL}" stroke="#{BORDER}"/>'
        )
        parts += [_svg_text(line, place) for line, place in _baselines(box)]
    if note.text:
        parts.append(_svg_text(note, (layout.width / 2, -NOTE)))
    return "\n".join([*parts, "</svg>", ""])


def to_tikz(diagram: Hasse | Source) -> str:
    """A `tikzpicture`, which needs only `\\usepackage{tikz}`."""
    diagram = diagram_of(diagram)
    layout = lay_out(diagram)
    if max(layout.width, layout.height) > TEX_POINTS:
        raise LimitError("the drawing is larger than TeX can measure")
    colours = (BORDER, FILL, EDGE, ATTRIBUTE.colour, OBJECT.colour, COUNT.colour)
    parts = [
        r"\begin{tikzpicture}[x=1bp, y=1bp, every node/.style={anchor=base}]",
        *(rf"\definecolor{{c{colour}}}{{HTML}}{{{colour}}}" for colour in colours),
    ]
    for curve in layout.curves:
        start, *rest = map(_tikz_point, curve)
        segments = zip(rest[0::3], rest[1::3], rest[2::3], strict=True)
        path = "".join(f" .. controls {a} and {b} .. {end}" for a, b, end in segments)
        parts.append(rf"\draw[c{EDGE}] {start}{path};")
    for box in layout.boxes:
        corner = _tikz_point((box.centre[0] - box.width / 2, box.centre[1] - box.height / 2))
        parts.append(
            rf"\draw[c{BORDER}, fill=c{FILL}, rounded corners=5bp] "
            f"{corner} rectangle +{_tikz_point((box.width, box.height))};"
        )
        parts += [_tikz_text(line, place) for line, place in _baselines(box)]
    if diagram.left_out:
        parts.append(_tikz_text(Line(diagram.left_out, COUNT), (layout.width / 2, -NOTE)))
    return "\n".join([*parts, r"\end{tikzpicture}", ""])


FORMATS = {".svg": to_svg, ".dot": to_dot, ".gv": to_dot, ".tex": to_tikz, ".tikz": to_tikz}


def write_drawing(diagram: Hasse | Source, path: str | os.PathLike[str]) -> None:
    """Write the format that the extension names."""
    path = Path(path)
    render = FORMATS.get(path.suffix.lower())
    if render is None:
        raise FcaError(f"{path}: the name of a drawing ends in one of {', '.join(FORMATS)}")
    try:
        path.write_text(render(diagram), encoding="utf-8")
    except OSError as error:
        raise FcaError(f"cannot write {path}: {error.strerror}") from error


def _baselines(box: Box) -> Iterator[tuple[Line, Point]]:
    x, y = box.centre
    y += sum(line.height for line in box.lines) / 2
    for line in box.lines:
        y -= line.height
        yield line, (x, y + 0.38 * line.style.points)


def _svg_text(line: Line, place: Point) -> str:
    weight = ' font-weight="bold"' if line.style.bold else ""
    return (
        f'<text x="{place[0]:.1f}" y="{-place[1]:.1f}" font-size="{line.style.points}"{weight} '
        f'fill="#{line.style.colour}">{html.escape(line.text)}</text>'
    )


def _tikz_text(line: Line, place: Point) -> str:
    font = rf"\sffamily\fontsize{{{line.style.points}}}{{0}}"
    font += r"\bfseries" if line.style.bold else r"\selectfont"
    text = line.text.translate(_TEX)
    return rf"\node[c{line.style.colour}, font={font}] at {_tikz_point(place)} {{{text}}};"


def _tikz_point(point: Point) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"
