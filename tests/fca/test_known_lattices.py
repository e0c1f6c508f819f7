"""In-Close, the neighbour search and Ferré's insertion against answers from elsewhere."""

import json

import concepts
from fca import brute

from lisd import fca


def insert_all(context):
    lattice = fca.Lattice()
    for name, row in zip(context.objects, context.rows, strict=True):
        lattice.add(name, context.attribute_names(row))
    return lattice


def test_all_three_agree_with_the_concepts_package():
    for seed in range(40):
        context = brute.random_context(seed, objects=14, attributes=9)
        if not context.objects or not context.attributes or not all(context.columns):
            continue  # `concepts` needs both, and a Lattice knows only attributes in use
        table = [[i in row for i in range(len(context.attributes))] for row in context.rows]
        theirs = concepts.Context(context.objects, context.attributes, table).lattice
        above = {
            frozenset(c.intent): {frozenset(u.intent) for u in c.upper_neighbors} for c in theirs
        }
        lattice = insert_all(context)
        assert {(c.extent, c.intent) for c in fca.concepts(context)} == set(map(tuple, theirs))
        assert {i: set(lattice.upper_covers(i)) for i in lattice.intents()} == above
        assert fca.stats(context).edges == sum(map(len, above.values()))


def test_known_counts(shared_data):
    """The smaller contexts. benchmarks/mining.py checks them all."""
    folder = shared_data / "contexts"
    for name, known in json.loads((folder / "counts.json").read_text()).items():
        if known["concepts"] < 25_000:
            context = fca.read_context(folder / name)
            lattice = insert_all(context)
            assert fca.stats(context) == fca.LatticeStats(**known), name
            assert sum(1 for _ in fca.concepts(context)) == known["concepts"], name
            assert (len(lattice), lattice.edge_count) == (known["concepts"], known["edges"]), name
