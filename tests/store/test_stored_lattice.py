import random
import struct
import subprocess
import sys
from contextlib import contextmanager

import lattice_oracle as oracle
import lmdb
import pytest

from lisd.fca.incremental.growth import grow
from lisd.fca.incremental.runs import pack_run
from lisd.model.errors import LisdError
from lisd.store.lattice import LatticeReader
from lisd.store.lattice_writer import LatticeWriter, induced, most_concepts
from lisd.store.table import Table


@contextmanager
def tables(folder):
    """One write transaction, in an environment opened for it alone."""
    with lmdb.open(str(folder), max_dbs=3, map_size=2**30, sync=False, lib_version=0) as env:
        databases = [env.open_db(name) for name in (b"rows", b"columns", b"concepts")]
        with env.begin(write=True) as transaction:
            yield [Table(transaction, database) for database in databases]


@contextmanager
def writing(folder, writer=None):
    writer = writer or LatticeWriter()
    with tables(folder) as three:
        writer.begin(*three)
        yield writer
        writer.flush()


def column_of(model, attribute):
    return {doc for doc, description in model.items() if attribute in description}


def assert_exact(reader, model):
    descriptions = list(model.values())
    attributes = frozenset().union(*descriptions)
    stored = {frozenset(i): set(map(frozenset, covers)) for i, covers in reader.concepts()}
    assert stored == oracle.covers(oracle.closed_intents(descriptions))
    whole = oracle.diagram(descriptions)
    edges = sum(map(len, whole.values()))
    assert reader.counts() == (len(model), len(attributes), len(whole), edges)
    assert dict(reader.descriptions()) == {doc: tuple(sorted(d)) for doc, d in model.items()}
    assert {a: set(docs) for a, docs in reader.extents()} == {
        attribute: column_of(model, attribute) for attribute in attributes
    }
    assert set(reader.described()) == set(model)


SPARSE_IDS = [0, 1, 127, 128, 20_000, 3_000_000, 2**31 - 1, 5, 6]


@pytest.mark.parametrize(
    ("seed", "names", "batch", "draw"),
    [
        *(
            pytest.param(s, 3 + 4 * s, 1 + s, oracle.small, marks=pytest.mark.kernel)
            for s in range(4)
        ),
        (4, 1000, 100, oracle.skewed),
    ],
)
def test_any_edits_through_a_reopened_store_equal_brute_force(tmp_path, seed, names, batch, draw):
    def sparse(rng):
        return [SPARSE_IDS[attribute] for attribute in draw(rng)]

    rng, model, writer = random.Random(seed), {}, LatticeWriter()
    edits = oracle.edits(seed, 25 * batch, names, sparse)
    for _ in range(25):
        if rng.random() < 0.5:
            writer = LatticeWriter()
        with writing(tmp_path, writer):
            for _ in range(batch):
                doc, description = next(edits)
                if description is None:
                    writer.remove(doc)
                    model.pop(doc, None)
                else:
                    assert writer.insert(doc, list(description)) == list(description)
                    model[doc] = description
                assert list(writer.description(doc)) == sorted(description or ())
            assert set(writer.column(127)) == column_of(model, 127)
        assert writer.unflushed == 0
        with tables(tmp_path) as three:
            reader = LatticeReader(*three)
            assert_exact(reader, model)
            probe, left_out = frozenset(sparse(rng)), rng.randrange(names + 1)
            others = [description for doc, description in model.items() if doc != left_out]
            expected = oracle.inductions(others, probe)
            assert oracle.as_sets(induced(reader, probe, left_out)) == expected


@pytest.mark.parametrize(
    ("seed", "longest", "draw"),
    [
        *(pytest.param(s, 2 + 2 * s, oracle.small, marks=pytest.mark.kernel) for s in range(4)),
        (4, 300, oracle.skewed),
    ],
)
def test_deltas_found_apart_equal_brute_force(tmp_path, seed, longest, draw):
    rng = random.Random(seed)
    runs = [[list(draw(rng)) for _ in range(rng.randrange(longest))] for _ in range(8)]
    packed = [pack_run(run) for run in runs]
    growths = [grow(packed[:count]) for count in range(len(runs), 0, -1)]  # the last one first
    model = {}
    for transaction in (runs[:1], runs[1:4], runs[4:]):
        with writing(tmp_path) as writer:
            for run in transaction:
                docs = range(3 * len(model), 3 * (len(model) + len(run)), 3)
                writer.extend(docs, run, growths.pop())
                model |= zip(docs, map(frozenset, run), strict=True)
        with tables(tmp_path) as three:
            assert_exact(LatticeReader(*three), model)


def test_lookups(tmp_path):
    with tables(tmp_path) as three:
        assert LatticeReader(*three).counts() == (0, 0, 1, 0)
    with writing(tmp_path) as writer:
        writer.insert(0, [9, 2])
        writer.insert(2, [2, 300])
        assert writer.unflushed == 3
    with tables(tmp_path) as three:
        reader = LatticeReader(*three)
        first, last = struct.pack("<2I", 2, 9), struct.pack("<2I", 2, 300)
        assert reader.packed_descriptions([2, 0]) == [last, first]
        assert reader.packed_descriptions(iter([2, 1, 0])) == [last, b"", first]
        assert (reader.description(0), reader.description(1)) == ((2, 9), ())
        assert reader.upper_covers([300, 2]) == [(2,)]
        assert reader.upper_covers([2]) == []
        assert reader.upper_covers([9]) is None
        assert not reader.column(4)


def test_the_budget_cuts_exploding_descriptions_from_the_end(tmp_path):
    rng = random.Random(0)
    with writing(tmp_path) as writer:
        for doc in range(120):
            tags = rng.sample(range(40), 20)
            kept = writer.insert(doc, tags)
            assert len(kept) >= 5 and kept == tags[: len(kept)]
            assert list(writer.description(doc)) == sorted(kept)
        assert len(kept) < 20
        for doc in range(120):
            writer.remove(doc)
    with tables(tmp_path) as three:
        assert_exact(LatticeReader(*three), {})


def test_descriptions_are_shortened_once_the_lattice_has_no_room(tmp_path):
    with writing(tmp_path) as writer:
        kept = [writer.insert(doc, [a for a in range(13) if a != doc]) for doc in range(13)]
        assert [len(attributes) for attributes in kept[:11]] == [12] * 11  # 2**11 concepts
        assert 5 <= len(kept[-1]) < 12
    with tables(tmp_path) as three:
        assert LatticeReader(*three).counts().concepts <= most_concepts(13) + 1
        assert_exact(LatticeReader(*three), dict(enumerate(map(frozenset, kept))))


def test_near_duplicates_stay_whole(tmp_path):
    with writing(tmp_path) as writer:
        for doc in range(500):
            assert len(writer.insert(doc, [*range(22), 100 + doc % 7, 1000 + doc])) == 24


def test_a_missing_concept_is_reported(tmp_path):
    with writing(tmp_path) as writer:
        writer.insert(0, [1, 2])
    with tables(tmp_path) as (_, _, concepts):
        concepts.clear()
    with pytest.raises(LisdError, match="lisd rebuild"), writing(tmp_path) as writer:
        writer.insert(1, [1, 3])


def test_reading_does_not_load_the_kernel():
    code = "import sys, lisd.store.lattice; sys.exit('lisd.fca.incremental.delta' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
