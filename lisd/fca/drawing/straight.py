"""Line diagrams as the field draws them: small circles, straight edges, and labels beside them.

Graphviz sorts the concepts into rows and orders each row for few crossings. Its places suit bent
edges, so they are found again here. A straight edge must above all not run through a third circle,
where it would read as two edges.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, pairwise
from math import hypot, inf

from lisd.fca.drawing.graphviz import rows_of
from lisd.fca.drawing.hasse import Hasse
from lisd.fca.drawing.labels import Line, attribute_lines, object_lines
from lisd.fca.drawing.picture import RADIUS, Box, Circle, Picture, Point

# In points, and chosen by eye on the textbook lattices.
NARROWEST = 36  # the room that a circle with no label takes in its row
SLACK = 22  # between neighbours, so that either can step aside
ROW_GAP = 50
CLEARANCE = RADIUS + 5  # from a circle's centre to a passing edge
SHIFTS = (4, -4, 8, -8, 13, -13, 20, -20, 30, -30, 45, -45)
FLATTEST = 0.3  # the least slope of an edge: flatter ones merge
SWEEPS = 12


def straight_picture(diagram: Hasse) -> Picture:
    if not diagram.nodes:
        return Picture(0, 0, [])
    plan = _Plan(diagram)
    plan.centre_rows()
    plan.space_rows()
    plan.clear_edges()
    labels = plan.place_labels()

    corners = [corner for box in labels for corner in _corners(box)]
    corners += [(x + r, y + r) for x, y in plan.places for r in (-RADIUS, RADIUS)]
    (left, right), (bottom, top) = ((min(axis), max(axis)) for axis in zip(*corners, strict=True))
    places = [(x - left, y - bottom) for x, y in plan.places]
    return Picture(
        right - left,
        top - bottom,
        [[places[upper], places[lower]] for upper, lower in diagram.edges],
        circles=[
            Circle(place, bool(node.attributes), bool(node.objects))
            for place, node in zip(places, diagram.nodes, strict=True)
        ],
        labels=[b._replace(centre=(b.centre[0] - left, b.centre[1] - bottom)) for b in labels],
    )


class _Plan:
    """The places of a diagram's nodes, improved step by step."""

    def __init__(self, diagram: Hasse) -> None:
        self.edges = diagram.edges
        self.rows = rows_of(diagram)
        self.above = [_box(attribute_lines(node)) for node in diagram.nodes]
        self.below = [_box(object_lines(node, diagram)) for node in diagram.nodes]
        pairs = zip(self.above, self.below, strict=True)
        self.widths = [max(above.width, below.width, NARROWEST) for above, below in pairs]
        self.x, self.y = [0.0] * len(diagram.nodes), [0.0] * len(diagram.nodes)
        self.level = {node: level for level, row in enumerate(self.rows) for node in row}
        self.neighbours = defaultdict(list)
        self.passing = defaultdict(list)  # by level: the edges that cross it
        for upper, lower in self.edges:
            self.neighbours[upper].append(lower)
            self.neighbours[lower].append(upper)
            for level in range(self.level[upper] + 1, self.level[lower]):
                self.passing[level].append((upper, lower))

    @property
    def places(self) -> list[Point]:
        return list(zip(self.x, self.y, strict=True))

    def centre_rows(self) -> None:
        """Move each node as near to the middle of its neighbours as its row allows."""
        for row in self.rows:
            self._pack(row, [0.0] * len(row))
        for row in (self.rows + self.rows[::-1]) * SWEEPS:
            around = [self.neighbours[node] or [node] for node in row]
            self._pack(row, [sum(self.x[n] for n in nodes) / len(nodes) for nodes in around])

    def space_rows(self) -> None:
        gaps = []
        for level, (upper, lower) in enumerate(pairwise(self.rows)):
            labels = max(self.below[n].height for n in upper)
            labels += max(self.above[n].height for n in lower)
            runs = [
                abs(self.x[u] - self.x[d]) / (self.level[d] - self.level[u])
                for u, d in self.edges
                if self.level[u] <= level < self.level[d]
            ]
            gaps.append(max(ROW_GAP, labels + ROW_GAP / 2, min(FLATTEST * max(runs), 8 * ROW_GAP)))
        depths = [0, *accumulate(max(gap, max(gaps) / 2) for gap in gaps)]  # not too uneven
        self.y = [-depths[self.level[node]] for node in range(len(self.y))]

    def clear_edges(self) -> None:
        """Step nodes aside until no edge runs through one, or no step helps."""
        for _ in range(SWEEPS):
            moved = [self._step_aside(row, at) for row in self.rows for at in range(len(row))]
            if not any(moved):
                return

    def place_labels(self) -> list[Box]:
        """Each goes to the side where the fewest edges cross it, if there is room."""
        placed = []
        for level, row in enumerate(self.rows):
            for boxes, upwards in (self.above, 1), (self.below, -1):
                near = [
                    ((self.x[u], self.y[u]), (self.x[d], self.y[d]))
                    for u, d in self.edges
                    if self.level[u] <= level <= self.level[d]
                ]
                taken = -inf
                reserved = [self.x[n] - max(boxes[n].width / 2, 2 * RADIUS) for n in row]
                for node, free in zip(row, [*reserved[1:], inf], strict=True):
                    if boxes[node].lines:
                        middle, *sides = self._sides(node, boxes[node], upwards)
                        roomy = [b for b in sides if taken < _left(b) and _right(b) + 6 < free]
                        placed.append(min([*roomy, middle], key=partial(_crossings, near)))
                        taken = _right(placed[-1]) + 6
                    taken = max(taken, self.x[node] + 2 * RADIUS)
        return placed

    def _sides(self, node: int, box: Box, upwards: int) -> Iterator[Box]:
        x, y = self.x[node], self.y[node] + upwards * box.height / 2
        yield box._replace(centre=(x, y + upwards * (RADIUS + 1)))
        for side in 1, -1:
            yield box._replace(centre=(x + side * (box.width / 2 + RADIUS + 2), y))

    def _pack(self, row: list[int], wanted: list[float]) -> None:
        """The nearest places that keep order and distance, by pooling adjacent violators."""
        offsets = [0, *accumulate(self._distance(a, b) + SLACK for a, b in pairwise(row))]
        pools: list[tuple[float, int]] = []  # nodes that touch: their summed wishes and number
        for wish, offset in zip(wanted, offsets, strict=True):
            total, size = wish - offset, 1
            while pools and pools[-1][0] / pools[-1][1] > total / size:
                total, size = total + pools[-1][0], size + pools.pop()[1]
            pools.append((total, size))
        starts = [total / size for total, size in pools for _ in range(size)]
        for node, start, offset in zip(row, starts, offsets, strict=True):
            self.x[node] = start + offset

    def _distance(self, first: int, second: int) -> float:
        return (self.widths[first] + self.widths[second]) / 2 + 2

    def _step_aside(self, row: list[int], at: int) -> bool:
        node, x = row[at], self.x
        home = best = x[node]
        least = self._closeness(node)
        beside = [row[i] for i in (at - 1, at + 1) if 0 <= i < len(row)]
        for shift in SHIFTS:
            if least and all(
                (x[other] - home - shift) * (1 if x[other] > home else -1)
                >= self._distance(node, other)
                for other in beside
            ):
                x[node] = home + shift
                if (closeness := self._closeness(node)) < least:
                    least, best = closeness, x[node]
        x[node] = best
        return best != home

    def _closeness(self, node: int) -> float:
        """How far others' edges cut into this node's clearance, and its edges into others'."""
        total = sum(self._cut([node], *edge) for edge in self.passing[self.level[node]])
        for other in self.neighbours[node]:
            first, last = sorted([self.level[node], self.level[other]])
            total += sum(self._cut(row, node, other) for row in self.rows[first + 1 : last])
        return total

    def _cut(self, nodes: list[int], start: int, end: int) -> float:
        """The nodes are of one row, between the ends of the edge."""
        x, y = self.x, self.y
        dx, dy = x[end] - x[start], y[end] - y[start]
        crossing = x[start] + dx * (y[nodes[0]] - y[start]) / dy
        reach = CLEARANCE * hypot(dx, dy) / abs(dy)
        gaps = (abs(x[node] - crossing) for node in nodes)
        return sum((1 - gap / reach) ** 2 for gap in gaps if gap < reach)


def _box(lines: list[Line]) -> Box:
    width = max((line.width for line in lines), default=0)
    return Box((0, 0), width, sum(line.height for line in lines), lines)


def _left(box: Box) -> float:
    return box.centre[0] - box.width / 2


def _right(box: Box) -> float:
    return box.centre[0] + box.width / 2


def _corners(box: Box) -> tuple[Point, Point]:
    y = box.centre[1]
    return (_left(box), y - box.height / 2), (_right(box), y + box.height / 2)


def _crossings(edges: list[tuple[Point, Point]], box: Box) -> int:
    (left, bottom), (right, top) = _corners(box)
    count = 0
    for (x0, y0), (x1, y1) in edges:  # from the upper end
        low, high = max(bottom + 2, y1), min(top - 2, y0)
        ends = [x0 + (x1 - x0) * (y - y0) / (y1 - y0) for y in (low, high)]
        count += low < high and min(ends) < right and max(ends) > left
    return count
