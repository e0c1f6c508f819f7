"""The compiled parts, against the same sums done plainly."""

import math
from array import array
from random import Random

import pytest
from librt.vecs import vec
from mypy_extensions import i64

from lisd.store.chunks import Postings, keys
from lisd.store.numbers import numbers_of
from lisd.store.sequences import BODY, NEXT_SECTION
from lisd.store.varints import pack
from lisd.suggest.fit import Fit
from lisd.suggest.nearness import Nearness, telling_terms
from lisd.suggest.network import Network
from lisd.suggest.profiles import Profile, stored_profile

pytestmark = pytest.mark.kernel


def profile(terms, title=()):
    return Profile(vec[i64](terms), vec[i64](title))


def weights(found):
    return dict(zip(found.terms, found.weights, strict=True))


def test_a_term_weighs_more_if_it_is_early_repeated_or_in_the_title():
    found = weights(profile([1, *[0] * 200, 2, 3, 3, 4], title=[4]))
    assert set(found) == {1, 2, 3, 4}
    assert found[2] < found[3] < found[1] < found[4]


def test_a_long_document_is_sampled_from_end_to_end_without_splitting_a_word():
    body = [word for word in range(200, 400, 2) for _ in range(31)]  # two bytes each
    sequence = pack(vec[i64]([7, *body, NEXT_SECTION, 9, NEXT_SECTION, 11, NEXT_SECTION]))
    term_of = numbers_of([0, 0, *range(2, 400)])
    whole = set(stored_profile(sequence, term_of, True).terms)
    sample = set(stored_profile(sequence, term_of, False).terms)
    assert whole == {7, 9, *body}
    assert {7, 9} < sample < whole
    assert max(sample) > 380


def test_only_terms_that_other_documents_have_are_telling():
    frequency = numbers_of([0, 90, 5, 1])
    assert list(telling_terms(profile([1, 2, 3, -1]), frequency, 100, 1)) == [2, 1]


def test_of_two_documents_with_the_same_overlap_the_shorter_is_nearer():
    (key,) = keys([5], BODY, [0])
    postings = Postings()
    postings.add([(key, bytes([0, 1 << 4, 1, 1 << 4, 3, 9 << 4]))])
    nearness = Nearness([(postings, 1.0)], numbers_of([900, 50, 50, 50]))
    assert nearness.nearest(array("I", [0, 1, 2]).tobytes(), 5) == [1, 0]


def unit_rows(profiles):
    rows = []
    for row in map(weights, profiles):
        for term in row:
            having = sum(term in other.terms for other in profiles)
            row[term] *= math.sqrt(0.1 + math.log((len(profiles) + 1) / having))
        rows.append({term: value / math.hypot(*row.values()) for term, value in row.items()})
    return rows


def cosine(left, right):
    return sum(value * right.get(term, 0) for term, value in left.items())


@pytest.mark.parametrize("seed", range(4))
def test_the_mix_solves_the_ridge_equations(seed):
    random = Random(seed)
    profiles = [profile(random.choices(range(1, 25), k=8)) for _ in range(9)]
    fit = Fit(profiles[-1], profiles[:-1], numbers_of([9] * 25), 9)
    *rows, newcomer = unit_rows(profiles)
    for row, own in zip(rows, fit.mix, strict=True):
        left = sum(cosine(row, other) * m for other, m in zip(rows, fit.mix, strict=True))
        assert left + 0.3 * own == pytest.approx(cosine(row, newcomer), abs=0.01)
    likeness = fit.likeness([0, 1, 2])
    assert likeness.nearest == pytest.approx(max(cosine(newcomer, row) for row in rows[:3]))
    assert likeness.nearest_other == pytest.approx(max(cosine(newcomer, row) for row in rows[3:]))
    across = [cosine(a, b) for a in rows[:3] if cosine(a, newcomer) for b in rows[3:]]
    assert likeness.contrast == pytest.approx(sum(across) / len(across))


def test_a_label_is_consistent_if_its_members_are_each_others_peers():
    examples = [profile(terms) for terms in ([1, 2], [1, 3], [4, 5], [4, 6], [])]
    fit = Fit(profile([1, 4, 2, -1]), examples, numbers_of([5] * 7), 5)
    assert (fit.consistency([0, 1]), fit.consistency([0, 2])) == (1, 0)
    assert set(fit.reasons([0, 1], 5)) == {1, 2}


def test_a_rival_counts_only_examples_outside_the_label():
    examples = [profile(terms) for terms in ([1, 2], [1, 3], [4, 5])]
    fit = Fit(profile([1, 4, 2]), examples, numbers_of([5] * 7), 5)
    assert fit.rival([0], [[0], [0, 1], [0, 2]]) == pytest.approx(max(fit.mix[1], fit.mix[2]))


def test_a_newcomer_that_shares_nothing_has_an_empty_mix():
    fit = Fit(profile([-1, -2]), [profile([1, 2])], numbers_of([0, 1, 1]), 1)
    assert (fit.leading(5), fit.explained()) == ([], 0)
    assert fit.novelty() == pytest.approx((1, 1))


def test_the_network_is_tanh_units_under_a_logistic():
    network = Network(0.5, [[2.0, 0.1, 1.0, -1.0], [-1.0, 0.0, 900.0, 0.0]])
    total = 0.5 + 2 * math.tanh(0.1 - 3 - 0.25) + 1
    assert network.probability([-3.0, 0.25]) == pytest.approx(1 / (1 + math.exp(-total)))
    with pytest.raises(ValueError, match="other signals"):
        network.probability([1.0])
