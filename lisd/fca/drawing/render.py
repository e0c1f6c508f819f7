"""Line diagrams as SVG and TikZ, and in files."""

import html
import os
from collections.abc import Iterator
from pathlib import Path

from lisd.fca.drawing.graphviz import boxed_picture, to_dot
from lisd.fca.drawing.hasse import Hasse, diagram_of
from lisd.fca.drawing.labels import ATTRIBUTE, BORDER, COUNT, EDGE, FILL, OBJECT, Line
from lisd.fca.drawing.picture import RADIUS, Box, Circle, Picture, Point
from lisd.fca.drawing.straight import straight_picture
from lisd.fca.errors import FcaError, LimitError
from lisd.fca.relation import Source

TEX_POINTS = 16_000
MARGIN = 10
VEIL = 0.7  # the opacity of the white behind a label, through which edges still show
NOTE = 24  # points below the diagram for what was left out

_TEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}"}
)


def lay_out(diagram: Hasse) -> Picture:
    return boxed_picture(diagram) if diagram.boxes else straight_picture(diagram)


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
    for curve in layout.edges:
        start, *rest = (f"{x:.1f},{-y:.1f}" for x, y in curve)
        path = f"M{start} {'L' if len(rest) == 1 else 'C'}{' '.join(rest)}"
        parts.append(f'<path d="{path}" fill="none" stroke="#{EDGE}"/>')
    for box in layout.boxes:
        parts += _svg_box(box, f'fill="#{FILL}" stroke="#{BORDER}"')
    for box in layout.labels:
        parts += _svg_box(box, f'fill="white" fill-opacity="{VEIL}"')
    for circle in layout.circles:
        parts += _svg_circle(circle)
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
    for curve in layout.edges:
        start, *rest = map(_tikz_point, curve)
        segments = zip(rest[0::3], rest[1::3], rest[2::3], strict=False)
        path = "".join(f" .. controls {a} and {b} .. {end}" for a, b, end in segments)
        parts.append(rf"\draw[c{EDGE}] {start}{path or ' -- ' + rest[0]};")
    for box in layout.boxes:
        parts += _tikz_box(box, f"draw=c{BORDER}, fill=c{FILL}")
    for box in layout.labels:
        parts += _tikz_box(box, f"fill=white, fill opacity={VEIL}")
    for circle in layout.circles:
        parts += _tikz_circle(circle)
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


def _halves(circle: Circle) -> Iterator[tuple[bool, str]]:
    """Whether each filled half is the upper one, and its colour."""
    if circle.upper:
        yield True, ATTRIBUTE.colour
    if circle.lower:
        yield False, OBJECT.colour


def _svg_box(box: Box, paint: str) -> Iterator[str]:
    x, y = box.centre
    yield (
        f'<rect x="{x - box.width / 2:.1f}" y="{-y - box.height / 2:.1f}" rx="5" '
        f'width="{box.width:.1f}" height="{box.height:.1f}" {paint}/>'
    )
    yield from (_svg_text(line, place) for line, place in _baselines(box))


def _svg_circle(circle: Circle) -> Iterator[str]:
    x, y = circle.centre
    paint = f'fill="white" stroke="#{OBJECT.colour}"'
    yield f'<circle cx="{x:.1f}" cy="{-y:.1f}" r="{RADIUS}" {paint}/>'
    for upper, colour in _halves(circle):
        arc = f"a{RADIUS},{RADIUS} 0 0 {upper:d} {2 * RADIUS},0"
        yield f'<path d="M{x - RADIUS:.1f},{-y:.1f} {arc}" fill="#{colour}"/>'


def _svg_text(line: Line, place: Point) -> str:
    weight = ' font-weight="bold"' if line.style.bold else ""
    return (
        f'<text x="{place[0]:.1f}" y="{-place[1]:.1f}" font-size="{line.style.points}"{weight} '
        f'fill="#{line.style.colour}">{html.escape(line.text)}</text>'
    )


def _tikz_box(box: Box, paint: str) -> Iterator[str]:
    corner = _tikz_point((box.centre[0] - box.width / 2, box.centre[1] - box.height / 2))
    size = _tikz_point((box.width, box.height))
    yield rf"\path[{paint}, rounded corners=5bp] {corner} rectangle +{size};"
    yield from (_tikz_text(line, place) for line, place in _baselines(box))


def _tikz_circle(circle: Circle) -> Iterator[str]:
    x, y = circle.centre
    yield rf"\draw[c{OBJECT.colour}, fill=white] {_tikz_point((x, y))} circle ({RADIUS}bp);"
    for upper, colour in _halves(circle):
        arc = f"arc (0:{180 if upper else -180}:{RADIUS}bp)"
        yield rf"\fill[c{colour}] {_tikz_point((x + RADIUS, y))} {arc} -- cycle;"


def _tikz_text(line: Line, place: Point) -> str:
    font = rf"\sffamily\fontsize{{{line.style.points}}}{{0}}"
    font += r"\bfseries" if line.style.bold else r"\selectfont"
    text = line.text.translate(_TEX)
    return rf"\node[c{line.style.colour}, font={font}] at {_tikz_point(place)} {{{text}}};"


def _tikz_point(point: Point) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"
