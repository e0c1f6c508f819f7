import re
from itertools import combinations
from math import hypot
from xml.etree import ElementTree

import pytest
from fca import brute
from pygraphviz import AGraph

from lisd import fca
from lisd.fca.drawing.picture import RADIUS
from lisd.fca.drawing.render import lay_out

MARKUP = ["<script>x</script>", "a&amp;b", '"]; c9 [x="', r"\N \G \\", r"\input{x} $%#_^~"]
DIAGONAL = fca.Context({f"g{i}": [f"m{j}" for j in range(40) if j != i] for i in range(40)})


def texts(svg):
    return {text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")}


def reach(start, edges):
    found = {start}
    while new := {to for source, to in edges if source in found} - found:
        found |= new
    return found


def test_the_context_can_be_read_off_the_reduced_labels():
    for seed in range(60):
        context = brute.random_context(seed)
        diagram = fca.hasse_diagram(context)
        assert not diagram.left_out
        assert len(diagram.nodes) == len(brute.intents(context))
        assert len(diagram.edges) == len(brute.edges(context))
        assert sorted(m for node in diagram.nodes for m in node.attributes) == [*context.attributes]
        upwards = [edge[::-1] for edge in diagram.edges]
        read_off = [
            (name, {m for above in reach(i, upwards) for m in diagram.nodes[above].attributes})
            for i, node in enumerate(diagram.nodes)
            for name in node.objects
        ]
        assert sorted(read_off) == list(
            zip(context.objects, brute.descriptions(context), strict=True)
        )


def test_no_boxes_collide_and_edges_run_down():
    for seed in range(15):
        diagram = fca.hasse_diagram(
            brute.random_context(seed, objects=12, attributes=7), boxes=True
        )
        boxes = lay_out(diagram).boxes
        assert all(
            boxes[upper].centre[1] > boxes[lower].centre[1] for upper, lower in diagram.edges
        )
        for a, b in combinations(boxes, 2):
            assert (
                abs(a.centre[0] - b.centre[0]) > (a.width + b.width) / 2
                or abs(a.centre[1] - b.centre[1]) > (a.height + b.height) / 2
            )


def test_part_of_a_large_lattice_says_what_is_left_out():
    diagram = fca.hasse_diagram(DIAGONAL)
    assert len(diagram.nodes) == 25
    assert "support 39 or less" in diagram.left_out
    for render in fca.to_svg, fca.to_dot, fca.to_tikz:
        assert diagram.left_out in render(diagram)
    assert "support 38 or less" in fca.hasse_diagram(DIAGONAL, min_support=39).left_out
    assert not fca.hasse_diagram(DIAGONAL, min_support=41).nodes
    with pytest.raises(fca.LimitError, match="at most"):
        fca.hasse_diagram(DIAGONAL, 10**6)


@pytest.mark.parametrize("boxes", [False, True])
def test_names_stay_text(boxes):
    diagram = fca.hasse_diagram(fca.Context({name: [name] for name in MARKUP}), boxes=boxes)
    assert texts(fca.to_svg(diagram)) == set(MARKUP)

    graph = AGraph(string=fca.to_dot(diagram))
    assert len(graph) == len(diagram.nodes)
    assert texts(graph.draw(format="svg", prog="dot")) == set(MARKUP)

    tikz = fca.to_tikz(diagram)
    assert r"\input" not in tikz
    assert not re.search(r"(?<!\\)[$%#_^~&]", tikz)


def test_control_characters_are_shown_as_escapes():
    context = fca.Context({"a\x00\x1b\u202e": ["caf\udce9"]})
    assert texts(context._repr_svg_()) == {r"a\x00\x1b\u202e", r"caf\udce9"}


def test_a_crowded_node_counts_the_names_it_hides():
    assert "and 96 more" in texts(fca.Context({str(i): [] for i in range(100)})._repr_svg_())


def test_a_lattice_shows_itself_in_a_notebook():
    lattice = fca.Lattice()
    assert texts(lattice._repr_svg_()) == set()
    lattice.add("duck", ["flies"])
    assert texts(lattice._repr_svg_()) == {"duck", "flies"}


def test_straight_edges_run_down_and_through_no_circle_and_labels_stay_apart():
    for seed in range(40):
        picture = lay_out(fca.hasse_diagram(brute.random_context(seed, objects=12, attributes=7)))
        for (x0, y0), (x1, y1) in picture.edges:
            assert y0 > y1
            for x, y in (circle.centre for circle in picture.circles if y1 < circle.centre[1] < y0):
                area = abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0))
                assert area / hypot(x1 - x0, y1 - y0) > RADIUS
        for a, b in combinations(picture.labels, 2):
            assert (
                abs(a.centre[0] - b.centre[0]) > (a.width + b.width) / 2 - 0.01
                or abs(a.centre[1] - b.centre[1]) > (a.height + b.height) / 2 - 0.01
            )


def test_long_labels_get_boxes_and_supports_are_optional():
    assert fca.hasse_diagram(fca.Context({"a long title " * 5: ["paper"]})).boxes
    duck = fca.Context({"duck": ["flies"]})
    assert texts(fca.to_svg(fca.hasse_diagram(duck, supports=True))) == {"duck", "flies", "1"}
