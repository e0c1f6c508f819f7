import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from fca import brute

from lisd import fca


def diagonal(size):
    return fca.Context({f"g{i}": [f"m{j}" for j in range(size) if j != i] for i in range(size)})


def test_stability_is_the_share_of_subsets_that_keep_the_intent():
    for seed in range(80):
        context = brute.random_context(seed)
        for concept in fca.concepts(context):
            subsets = brute.subsets(concept.extent)
            keeping = sum(context.intent(subset) == concept.intent for subset in subsets)
            assert fca.stability_of(concept).probability == pytest.approx(keeping / len(subsets))


def test_bits_tell_large_concepts_apart():
    context = fca.Context({str(i): ["ab"[i % 2]] for i in range(6000)})
    assert fca.stability_of(context.concept()).bits == pytest.approx(2999)


@pytest.mark.parametrize("by", ["support", "stability"])
def test_the_best_are_the_head_of_the_whole_order(by):
    def score(concept):
        return concept.support if by == "support" else fca.stability_of(concept).bits

    for seed in range(40):
        context = brute.random_context(seed, objects=25, attributes=9)
        for min_support in 0, 2:
            whole = fca.best_concepts(context, None, by=by, min_support=min_support)
            scores = sorted(map(score, fca.concepts(context, min_support)), reverse=True)
            assert [score(ranked.concept) for ranked in whole] == scores
            for limit in 0, 1, 5:
                best = fca.best_concepts(context, limit, by=by, min_support=min_support)
                assert best == whole[:limit]


def test_an_empty_bottom_is_not_the_most_stable_by_default():
    assert all(ranked.concept.support for ranked in fca.best_concepts(diagonal(3), by="stability"))


def test_the_best_of_an_endless_lattice_are_found():
    assert [r.concept.support for r in fca.best_concepts(diagonal(70), 5)] == [70, 69, 69, 69, 69]


def test_listing_all_of_an_endless_lattice_stops():
    with pytest.raises(fca.LimitError, match="1,000 steps"):
        fca.best_concepts(diagonal(70), None, max_steps=1000)


def test_an_executor_gives_the_same_answer():
    context = diagonal(6)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        for by in "support", "stability":
            alone = fca.best_concepts(context, 7, by=by)
            assert len(alone) == 7
            assert fca.best_concepts(context, 7, by=by, executor=executor) == alone
