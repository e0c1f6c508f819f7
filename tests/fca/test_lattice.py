import doctest
import json
import random

import lattice_oracle as oracle
import pytest

import lisd.fca.lattice
from lisd.fca.lattice import Lattice


def apply(lattice, name, description):
    if name in lattice.objects:
        lattice.remove(name)
    if description is not None:
        lattice.add(name, description)


def assert_exact(lattice):
    expected = oracle.diagram(list(lattice.objects.values()))
    assert {i: set(lattice.upper_covers(i)) for i in lattice.intents()} == expected
    assert len(lattice) == len(list(lattice.intents())) == len(expected)
    assert lattice.edge_count == sum(map(len, expected.values()))


def assert_induces(lattice, description):
    expected = oracle.inductions(list(lattice.objects.values()), frozenset(description))
    assert oracle.as_sets(lattice.induced(description)) == expected


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(8))
def test_any_edits_give_the_lattice_and_inductions_of_brute_force(seed):
    lattice, rng = Lattice(), random.Random(seed)
    for name, description in oracle.edits(seed, 50, 2 + 2 * seed, oracle.small):
        apply(lattice, name, description)
        assert_exact(lattice)
        assert_induces(lattice, oracle.small(rng))


@pytest.mark.kernel
@pytest.mark.parametrize("width", [62, 63, 64, 65, 130])
def test_objects_of_any_width(width):
    def draw(rng):
        dropped = rng.sample([0, 1, 61, width - 2, width - 1], rng.choice([0, 1, 2, 3]))
        return set(range(width)).difference(dropped) if rng.random() < 0.8 else dropped

    lattice, rng = Lattice(), random.Random(width)
    lattice.add("whole", range(width))
    for name, description in [*oracle.edits(width, 16, 6, draw), ("whole", None)]:
        apply(lattice, name, description)
        assert_exact(lattice)
        assert_induces(lattice, draw(rng))


@pytest.mark.parametrize(
    ("seed", "names"), [pytest.param(0, 500, marks=pytest.mark.kernel), (1, 900), (2, 3000)]
)
def test_frequent_attributes(seed, names):
    lattice, rng = Lattice(), random.Random(seed)
    for step, edit in enumerate(oracle.edits(seed, 2 * names, names, oracle.skewed)):
        apply(lattice, *edit)
        if step % (names // 5) == 0:
            assert_exact(lattice)
            assert_induces(lattice, oracle.skewed(rng))
    for name in list(lattice.objects):
        lattice.remove(name)
        if len(lattice.objects) % (names // 5) == 0:
            assert_exact(lattice)


@pytest.mark.parametrize("seed", range(4))
def test_near_duplicates_with_rare_exceptions(seed):
    def draw(rng):
        template = rng.choice([range(6), range(3, 9), range(2)])
        return [a for a in template if rng.random() < 0.999] + [9] * (rng.random() < 0.3)

    lattice, rng = Lattice(), random.Random(seed)
    for step, edit in enumerate(oracle.edits(seed, 6000, 4000, draw), 1):
        apply(lattice, *edit)
        if step % 1000 == 0:
            assert_exact(lattice)
            assert_induces(lattice, oracle.small(rng))


def test_a_very_long_column_after_a_removal():
    lattice = Lattice()
    for name in range(5000):
        lattice.add(name, ["long", name % 3] if name else ["long"])
    lattice.remove(7)
    lattice.add("other", [0, "new"])
    lattice.add("again", ["long", "new"])
    lattice.remove(8)
    assert_exact(lattice)
    assert_induces(lattice, ["long", 1, "new"])


def test_an_attribute_that_was_frequent_and_became_rare():
    lattice = Lattice()
    for name in range(200):
        lattice.add(name, ["early", name % 3])
    for name in range(200, 2500):
        lattice.add(name, [name % 5])
    for name in range(198):
        lattice.remove(name)
    lattice.add("late", ["early", 4])
    lattice.remove(199)
    assert_exact(lattice)


def test_the_empty_context_has_one_concept():
    lattice = Lattice()
    assert (len(lattice), lattice.edge_count) == (1, 0)
    assert list(lattice.intents()) == [frozenset()]


def test_mistakes_are_named_and_change_nothing():
    lattice = Lattice()
    lattice.add("duck", ["flies", ("legs", 2), None])
    with pytest.raises(ValueError, match="already an object named 'duck'"):
        lattice.add("duck", ["swims"])
    with pytest.raises(KeyError, match="no object named 'swan'"):
        lattice.remove("swan")
    with pytest.raises(KeyError, match="no concept"):
        lattice.upper_covers(["flies"])
    with pytest.raises(TypeError, match="unhashable"):
        lattice.add("swan", ["swims", []])
    with pytest.raises(TypeError):
        lattice.objects["swan"] = frozenset()
    assert dict(lattice.objects) == {"duck": {"flies", ("legs", 2), None}}
    assert_exact(lattice)


def test_the_example_in_the_docstring():
    failed, attempted = doctest.testmod(lisd.fca.lattice)
    assert attempted and not failed


# benchmarks/mining.py checks the larger files too.
@pytest.mark.parametrize(
    "name",
    ["cranfield_k12", "cranfield_k16", "diag16", "random_n2000", "reuters_k12", "zipf_k6_n10000"],
)
def test_known_counts(shared_data, name):
    contexts = shared_data / "contexts"
    known = json.loads((contexts / "counts.json").read_text())[f"{name}.dat"]
    lattice = Lattice()
    for number, line in enumerate((contexts / f"{name}.dat").read_text().splitlines()):
        lattice.add(number, line.split())
    assert (len(lattice), lattice.edge_count) == (known["concepts"], known["edges"])
