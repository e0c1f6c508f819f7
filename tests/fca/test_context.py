import doctest
import importlib
import pickle
import subprocess
import sys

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


@pytest.mark.parametrize("module", ["context", "covers", "inclose", "rules", "stability"])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"lisd.fca.{module}"))
    assert attempted and not failed


def test_example_in_the_manual():
    failed, attempted = doctest.testfile("../../docs/lattice.md", encoding="utf-8")
    assert attempted and not failed
