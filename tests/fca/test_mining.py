import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import islice

import pytest
from fca import brute

from lisd.fca import inclose
from lisd.fca.errors import LimitError
from lisd.fca.mining import covers


def diagonal(size):
    return [[i for i in range(size) if i != missing] for missing in range(size)]


@pytest.mark.kernel
@pytest.mark.parametrize("min_support", [0, 1, 3])
def test_inclose_finds_each_concept_once(min_support):
    for seed in range(120):
        context = brute.random_context(seed, objects=12)
        found = [(frozenset(c.intent), c.support) for c in inclose.concepts(context, min_support)]
        expected = {(intent, brute.support(context, intent)) for intent in brute.intents(context)}
        assert len(found) == len(set(found))
        assert set(found) == {pair for pair in expected if pair[1] >= min_support}


@pytest.mark.kernel
def test_covers_match_the_definition():
    for seed in range(120):
        context = brute.random_context(seed, objects=12)
        edges = brute.edges(context)
        found = [
            (frozenset(context.attribute_names(lower)), frozenset(context.attribute_names(upper)))
            for lower, uppers in covers.upper_covers(context.rows)
            for upper in uppers
        ]
        assert len(found) == len(set(found))
        assert set(found) == {edge for edge in edges if brute.support(context, edge[0])}
        stats = covers.stats(context)
        assert (stats.concepts, stats.edges) == (len(brute.intents(context)), len(edges))


@pytest.mark.kernel
def test_attribute_numbers_may_be_sparse_and_unsorted():
    rows = [{10**12, 5}, (77, 5)]
    assert {frozenset(intent) for intent, _ in inclose.mine(rows)} == {
        frozenset(intent) for intent in [(5,), (5, 77), (5, 10**12)]
    }
    assert dict(covers.upper_covers(rows)) == {(5,): [], (5, 77): [(5,)], (5, 10**12): [(5,)]}


def test_an_endless_lattice_streams():
    assert len(set(islice(inclose.mine(diagonal(80)), 2000))) == 2000


def test_branches_run_in_other_processes():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        for seed in range(10):
            rows = brute.random_context(seed, objects=30, attributes=40).rows
            assert sorted(inclose.mine(rows, 8, executor)) == sorted(inclose.mine(rows, 8))


def test_an_endless_task_stops(monkeypatch):
    monkeypatch.setattr(inclose, "TASK_LIMIT", 100)
    with ThreadPoolExecutor(1) as executor, pytest.raises(LimitError, match="100 concepts"):
        list(inclose.mine(diagonal(40), executor=executor))


def test_the_diagram_reports_progress_and_stops_at_its_limit():
    reported = []
    with pytest.raises(LimitError, match="5,000 steps"):
        covers.cover_graph(diagonal(20), max_steps=5000, progress=reported.append)
    assert reported == sorted(reported) != []


@pytest.mark.kernel
def test_a_chain_is_walked_a_word_of_objects_at_a_time():
    rows = [range(size) for size in range(1, 141)]
    assert len(covers.cover_graph(rows).groups.objects) < 20
    assert dict(covers.upper_covers(rows)) == {
        tuple(row): [tuple(row[:-1])] if len(row) > 1 else [] for row in rows
    }
