"""Line diagrams in Graphviz: as DOT, and as the places that `dot` gives to nodes and edges.

Labels stand inside their nodes, so the layout keeps them clear of each other and of the edges.
"""

import html
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lisd.fca.drawing.hasse import Hasse, diagram_of
from lisd.fca.drawing.labels import BORDER, EDGE, FILL, Line, label
from lisd.fca.relation import Source

DOT = 10.0  # points across a node that has no label
ROW = 6  # leaves side by side before they are staggered

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    centre: Point
    width: float
    height: float
    lines: list[Line]


@dataclass(frozen=True)
class Layout:
    """In points from the lower left. A curve is a start, then three points per Bézier segment."""

    width: float
    height: float
    boxes: list[Box]
    curves: list[list[Point]]


def to_dot(diagram: Hasse | Source) -> str:
    """Source for Graphviz's `dot`."""
    diagram = diagram_of(diagram)
    note = f"label=<<br/>{_text(diagram.left_out)}>" if diagram.left_out else ""
    return _source(diagram, _labelled, note)


def lay_out(diagram: Hasse) -> Layout:
    """Graphviz gets only sizes, so the result does not depend on this computer's fonts."""
    from pygraphviz import AGraph  # loads Graphviz, which DOT does not need

    graph = AGraph(string=_source(diagram, _sized))
    graph.layout("dot")
    boxes = []
    for i, node in enumerate(diagram.nodes):
        lines = label(node, diagram)
        boxes.append(Box(_point(graph.get_node(f"c{i}").attr["pos"]), *_size(lines), lines))
    curves = [[_point(point) for point in edge.attr["pos"].split()] for edge in graph.edges()]
    _, _, width, height = map(float, graph.graph_attr["bb"].split(","))
    return Layout(width, height, boxes, curves)


def _source(diagram: Hasse, describe: Callable[[list[Line]], str], note: str = "") -> str:
    gap = 0.4 + min(len(diagram.edges) / 500, 1)  # many edges need more height to be told apart
    source = [
        "digraph lattice {",
        f'  graph [ranksep={gap:.2f} nodesep=0.18 nslimit=20 fontname="Helvetica" {note}];',
        f'  node [shape=box style="rounded,filled" color="#{BORDER}" fillcolor="#{FILL}"',
        '        fontname="Helvetica" label="" width=0 height=0];',
        f'  edge [dir=none color="#{EDGE}"];',
    ]
    for i, node in enumerate(diagram.nodes):
        lines = label(node, diagram)
        looks = describe(lines) if lines else f"shape=circle width={DOT / 72:.3f}"
        source.append(f"  c{i} [{looks}];")
    source += [f"  c{upper} -> c{lower} [minlen={n}];" for upper, lower, n in _lengths(diagram)]
    return "\n".join([*source, "}", ""])


def _lengths(diagram: Hasse) -> Iterator[tuple[int, int, int]]:
    """Each edge with the least number of rows it spans. A wide fan of leaves takes several."""
    degree = Counter(node for edge in diagram.edges for node in edge)
    fans = Counter(upper for upper, lower in diagram.edges if degree[lower] == 1)
    placed: Counter[int] = Counter()
    for upper, lower in diagram.edges:
        if degree[lower] == 1:
            yield upper, lower, 1 + placed[upper] % min(1 + fans[upper] // ROW, ROW)
            placed[upper] += 1
        else:
            yield upper, lower, 1


def _size(lines: list[Line]) -> tuple[float, float]:
    if not lines:
        return DOT, DOT
    return max(line.width for line in lines) + 14, sum(line.height for line in lines) + 8


def _sized(lines: list[Line]) -> str:
    width, height = _size(lines)
    return f"fixedsize=true width={width / 72:.3f} height={height / 72:.3f}"


def _labelled(lines: list[Line]) -> str:
    rows = "".join(
        f'<tr><td><font color="#{style.colour}" point-size="{style.points}">'
        + (f"<b>{_text(text)}</b>" if style.bold else _text(text))
        + "</font></td></tr>"
        for text, style, _ in lines
    )
    return f'label=<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>'


def _text(text: str) -> str:
    """Graphviz expands `\\N` and its like even in an HTML label."""
    return html.escape(text, quote=False).replace("\\", "\\\\")


def _point(text: str) -> Point:
    x, y = text.split(",")
    return float(x), float(y)
