"""What Graphviz does for line diagrams: DOT, the rows of nodes, and the whole layout of boxes.

For a layout it gets only sizes, so the result does not depend on this computer's fonts.
"""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lisd.fca.drawing.hasse import Hasse, diagram_of
from lisd.fca.drawing.labels import BORDER, EDGE, FILL, Line, attribute_lines, object_lines
from lisd.fca.drawing.picture import RADIUS, Box, Picture, Point
from lisd.fca.relation import Source

ROW = 6  # leaves side by side before they are staggered

_CIRCLE = f"shape=circle width={2 * RADIUS / 72:.3f}"


def to_dot(diagram: Hasse | Source) -> str:
    """Source for Graphviz's `dot`."""
    diagram = diagram_of(diagram)
    settings = f"label=<<br/>{_text(diagram.left_out)}> " if diagram.left_out else ""
    if diagram.boxes:
        looks = [f"label={_table(lines)}" if lines else _CIRCLE for lines in _labels(diagram)]
        return _source(diagram, looks, settings)
    looks = [_CIRCLE + (f" xlabel={_table(lines)}" if lines else "") for lines in _labels(diagram)]
    widest = max((line.width for lines in _labels(diagram) for line in lines), default=0)
    return _source(diagram, looks, f"{settings}splines=line nodesep={0.3 + widest / 72:.2f}")


def rows_of(diagram: Hasse) -> list[list[int]]:
    """The nodes from the top down, and in each row from the left."""
    graph = _laid_out(_source(diagram, [_CIRCLE] * len(diagram.nodes), "splines=none"))
    centres = _centres(graph, diagram)
    rows = defaultdict(list)
    for node in sorted(range(len(centres)), key=centres.__getitem__):
        rows[centres[node][1]].append(node)
    return [rows[y] for y in sorted(rows, reverse=True)]


def boxed_picture(diagram: Hasse) -> Picture:
    """Labels stand inside their nodes, and edges bend around them."""
    labels = _labels(diagram)
    graph = _laid_out(_source(diagram, map(_sized, labels)))
    centres = zip(_centres(graph, diagram), labels, strict=True)
    boxes = [Box(centre, *_size(lines), lines) for centre, lines in centres]
    curves = [[_point(point) for point in edge.attr["pos"].split()] for edge in graph.edges()]
    _, _, width, height = map(float, graph.graph_attr["bb"].split(","))
    return Picture(width, height, curves, boxes)


def _laid_out(source: str) -> Any:
    from pygraphviz import AGraph  # loads Graphviz, which DOT does not need

    graph = AGraph(string=source)
    graph.layout("dot")
    return graph


def _centres(graph: Any, diagram: Hasse) -> list[Point]:
    return [_point(graph.get_node(f"c{i}").attr["pos"]) for i in range(len(diagram.nodes))]


def _labels(diagram: Hasse) -> list[list[Line]]:
    return [attribute_lines(node) + object_lines(node, diagram) for node in diagram.nodes]


def _source(diagram: Hasse, looks: Iterable[str], settings: str = "") -> str:
    gap = 0.4 + min(len(diagram.edges) / 500, 1)  # many edges need more height to be told apart
    source = [
        "digraph lattice {",
        f'  graph [ranksep={gap:.2f} nodesep=0.18 nslimit=20 fontname="Helvetica" {settings}];',
        f'  node [shape=box style="rounded,filled" color="#{BORDER}" fillcolor="#{FILL}"',
        '        fontname="Helvetica" label="" width=0 height=0];',
        f'  edge [dir=none color="#{EDGE}"];',
    ]
    source += [f"  c{i} [{look}];" for i, look in enumerate(looks)]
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
        return 2 * RADIUS, 2 * RADIUS
    return max(line.width for line in lines) + 14, sum(line.height for line in lines) + 8


def _sized(lines: list[Line]) -> str:
    width, height = _size(lines)
    return f"fixedsize=true width={width / 72:.3f} height={height / 72:.3f}"


def _table(lines: list[Line]) -> str:
    rows = "".join(
        f'<tr><td><font color="#{style.colour}" point-size="{style.points}">'
        + (f"<b>{_text(text)}</b>" if style.bold else _text(text))
        + "</font></td></tr>"
        for text, style, _ in lines
    )
    return f'<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>'


def _text(text: str) -> str:
    """Graphviz expands `\\N` and its like even in an HTML label."""
    return html.escape(text, quote=False).replace("\\", "\\\\")


def _point(text: str) -> Point:
    x, y = text.split(",")
    return float(x), float(y)
