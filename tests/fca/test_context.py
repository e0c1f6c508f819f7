import doctest
import importlib
import pickle
import subprocess
import sys
from collections.abc import Iterator

import pytest
from fca import brute

from lisd import fca


def test_operations_match_their_definitions():
    for seed in range(60):
        context = brute.random_context(seed)
        edges = brute.edges(context)
        found = list(fca.concepts(context))
        for subset in brute.subsets(context.attributes):
            assert set(context.closure(subset)) == brute.closure(context, subset)
        for concept in found:
            intent = frozenset(concept.intent)
            assert context.intent(concept.extent) == concept.intent
            assert len(concept.extent) == concept.support
            above = [frozenset(c.intent) for c in context.upper_covers(concept)]
            below = [frozenset(c.intent) for c in context.lower_covers(concept)]
            assert sorted(map(sorted, above)) == sorted(sorted(u) for d, u in edges if d == intent)
            assert sorted(map(sorted, below)) == sorted(sorted(d) for d, u in edges if u == intent)
            for other in found[:4]:
                meet, join = context.meet(concept, other), context.join(concept, other)
                assert set(meet.extent) == set(concept.extent) & set(other.extent)
                assert set(join.intent) == intent & set(other.intent)


def test_an_object_may_be_named_like_an_attribute():
    context = fca.Context({"a": ["b"], "b": ["a", "b"]})
    assert context.object_concept("a").extent == ("a", "b")
    assert context.attribute_concept("a").extent == ("b",)


def test_select_keeps_the_objects_with_the_attributes():
    context = fca.Context({"duck": ["flies", "swims"], "carp": ["swims"], "cat": ["purrs"]})
    assert context.select(["swims"]) == fca.Context({"duck": ["flies", "swims"], "carp": ["swims"]})


def test_an_unknown_name_is_an_error():
    with pytest.raises(fca.ContextError, match="no attribute 'flies'"):
        fca.Context({"carp": ["swims"]}).closure(["flies"])


def test_a_string_is_not_taken_for_its_letters():
    with pytest.raises(TypeError, match="list of names"):
        fca.Context({"carp": "swims"})
    lattice = fca.Lattice()
    for call in lattice.induced, lattice.upper_covers, lambda text: lattice.add("duck", text):
        with pytest.raises(TypeError, match="list of names"):
            call("flies")
    assert not lattice.objects


def test_a_description_may_say_yes_and_no():
    duck = {"flies": True, "barks": False, "swims": 1, "purrs": None}
    context = fca.Context({"duck": duck})
    assert context.intent(["duck"]) == ("flies", "swims")
    assert context.extent(["barks"]) == ()
    lattice = fca.Lattice()
    lattice.add("duck", duck)
    assert lattice.objects["duck"] == {"flies", "swims"}
    for mark in "no", 3.5, float("nan"):
        with pytest.raises(fca.ContextError, match="neither True nor False"):
            fca.Context({"duck": {"barks": mark}})
    with pytest.raises(TypeError, match="names of attributes"):
        fca.Context({"duck": [True, False]})


def test_names_become_strings(tmp_path):
    context = fca.Context({1: [10, 2], 2: [2]})
    assert context == fca.Context({"1": ["10", "2"], "2": ["2"]}, ["2", "10"])
    assert context.extent([10]) == ("1",)
    assert [str(rule) for rule in fca.implication_basis(context)] == ["(anything) → 2, 100% of 2"]
    assert ">10<" in fca.to_svg(context)
    fca.write_context(context, tmp_path / "numbers.cxt")
    assert fca.read_context(tmp_path / "numbers.cxt") == context
    with pytest.raises(fca.ContextError, match="both '1'"):
        fca.Context({"a": [1, "1"]})


@pytest.mark.parametrize(
    "name",
    [
        "concepts",
        "stats",
        "best_concepts",
        "implication_basis",
        "association_rules",
        "findings",
        "hasse_diagram",
        "to_svg",
        "to_dot",
        "to_tikz",
    ],
)
def test_a_lattice_serves_as_its_context(name):
    def result(source):
        found = getattr(fca, name)(source)
        return list(found) if isinstance(found, Iterator) else found

    lattice = fca.Lattice()
    for i, row in enumerate([["a", "b"]] * 5 + [["a"], ["c"]]):
        lattice.add(i, row)
    assert result(lattice) == result(lattice.context())
    with pytest.raises(TypeError, match="a Context or a Lattice, not dict"):
        result({"duck": ["flies"]})


def test_a_context_survives_pickling():
    context = brute.random_context(5)
    assert pickle.loads(pickle.dumps(context)) == context


def test_a_lattice_gives_its_context():
    lattice = fca.Lattice()
    lattice.add(1, ["a", 2])
    assert lattice.context() == fca.Context({"1": ["2", "a"]})
    lattice.add("1", [])
    with pytest.raises(ValueError, match="same as strings"):
        lattice.context()


def test_names_are_exported_lazily():
    assert all(callable(getattr(fca, name)) for name in fca.__all__)
    code = "import sys, lisd.fca; print([m for m in sys.modules if m.startswith('lisd.fca.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    "module",
    [
        "context",
        "mining.covers",
        "inclose",
        "mining.rules",
        "mining.stability",
        "exploration",
        "scaling.derive",
    ],
)
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"lisd.fca.{module}"))
    assert attempted and not failed


@pytest.mark.parametrize("page", ["lattice", "tables", "exploration", "ferre"])
def test_examples_in_the_manual(page):
    failed, attempted = doctest.testfile(f"../../docs/{page}.md", encoding="utf-8")
    assert attempted and not failed
