import random
from itertools import combinations

import pytest

from lisd.query.navigation.surroundings import Surroundings, Vertex
from lisd_cli.web.diagram import rows
from lisd_cli.web.treemap import squarified


@pytest.mark.parametrize("seed", range(20))
def test_tiles_fill_the_map_in_proportion(seed):
    source = random.Random(seed)
    counts = sorted((int(10 ** source.uniform(0, 4)) for _ in range(seed + 1)), reverse=True)
    tiles = squarified(counts, source.choice([0.6, 2]))
    assert [t.width * t.height for t in tiles] == pytest.approx([c / sum(counts) for c in counts])
    assert all(min(t) >= 0 and max(t.x + t.width, t.y + t.height) < 1 + 1e-9 for t in tiles)
    for a, b in combinations(tiles, 2):
        across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
        assert min(across, down) < 1e-9


def test_equal_counts_make_squares():
    assert {(tile.width, tile.height) for tile in squarified([1] * 8, 2)} == {(0.25, 0.5)}


def test_a_subconcept_is_drawn_between_its_parents():
    def vertex(query, *covers):
        return Vertex(query, 1, (), covers)

    beside, below = (
        (vertex("b", ""), vertex("c", "")),
        (vertex("ac", "a", "c"), vertex("ab", "a", "b")),
    )
    *_, middle, last = rows(Surroundings(vertex("a", ""), (vertex(""),), beside, below, ""))
    assert [each.query for each in (*middle.concepts, *last.concepts)] == [
        "b",
        "a",
        "c",
        "ab",
        "ac",
    ]
    assert last.lines == [
        (1 / 6, 0.25, False),
        (0.5, 0.25, True),
        (0.5, 0.75, True),
        (5 / 6, 0.75, False),
    ]
