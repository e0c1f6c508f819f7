from fractions import Fraction

import pytest
from fca import brute

from lisd import fca


def follows(attributes, rules):
    closed = set(attributes)
    while new := {m for r in rules if closed >= set(r.premise) for m in r.conclusion} - closed:
        closed |= new
    return closed


def pseudo_intents(context):
    """By definition. No complete set of implications has fewer members."""
    found = []
    for subset in brute.subsets(context.attributes):
        respects = all(brute.closure(context, p) <= subset for p in found if p < subset)
        if respects and brute.closure(context, subset) != subset:
            found.append(subset)
    return found


@pytest.mark.kernel
@pytest.mark.parametrize("min_support", [0, 1, 3])
def test_the_basis_is_sound_complete_and_minimal(min_support):
    for seed in range(100):
        context = brute.random_context(seed, objects=10, attributes=7)
        basis = list(fca.implication_basis(context, min_support))
        for rule in basis:
            assert set(rule.conclusion) <= brute.closure(context, rule.premise)
            others = [other for other in basis if other is not rule]
            assert not set(rule.conclusion) <= follows(rule.premise, others)
        for subset in brute.subsets(context.attributes):
            if brute.support(context, subset) >= min_support:
                assert follows(subset, basis) == brute.closure(context, subset)
        expected = [p for p in pseudo_intents(context) if brute.support(context, p) >= min_support]
        assert sorted(sorted(rule.premise) for rule in basis) == sorted(map(sorted, expected))


def test_association_rules_are_the_supported_and_confident_covers():
    for seed in range(80):
        context = brute.random_context(seed, objects=12)
        rules = list(fca.association_rules(context, 2, 0.6))
        expected = [
            (sorted(upper), sorted(lower - upper))
            for lower, upper in brute.edges(context)
            if (support := brute.support(context, lower)) >= 2
            and Fraction(support, brute.support(context, upper)) >= Fraction(3, 5)
        ]
        assert sorted((list(r.premise), list(r.conclusion)) for r in rules) == sorted(expected)


def test_every_figure_is_exact():
    for seed in range(80):
        context = brute.random_context(seed, objects=12)
        for rule in fca.findings(context, None, min_confidence=0).rules:
            both = brute.support(context, rule.premise + rule.conclusion)
            premise = brute.support(context, rule.premise)
            assert (rule.support, rule.premise_support) == (both, premise)
            if both:
                base = Fraction(brute.support(context, rule.conclusion), len(context.objects))
                assert rule.confidence == both / premise
                assert rule.lift == float(Fraction(both, premise) / base)
            else:
                assert (rule.confidence, rule.lift) == (1, None)


def test_a_rule_with_one_exception_never_reads_as_exact():
    rows = {str(i): ["opec", "crude"] for i in range(999)} | {"odd": ["opec"], "other": []}
    rules = fca.association_rules(fca.Context(rows))
    assert "opec → crude, 99% of 1,000" in map(str, rules)


def test_findings_put_each_conclusion_before_any_repeat_and_skip_definitions():
    rows = [["a", "z"]] * 9 + [["b", "z"]] * 8 + [["c", "y"]] * 2 + [["y"]] * 9
    context = fca.Context({str(i): row for i, row in enumerate(rows)})

    def premises(**options):
        found = fca.findings(context, min_support=1, min_confidence=1, **options)
        return [rule.premise for rule in found.rules]

    assert premises() == [("a",), ("c",), ("b",)]
    assert premises(entailed={"a": ["z"]}) == [("b",), ("c",)]


def test_a_large_lattice_gets_a_minimum_support_or_stops(monkeypatch):
    context = fca.Context({f"g{i}": [f"m{j}" for j in range(30) if j != i] for i in range(30)})
    monkeypatch.setattr("lisd.fca.mining.findings.FEASIBLE_CONCEPTS", 100)
    assert fca.findings(context).min_support == 29
    with pytest.raises(fca.LimitError):
        fca.findings(context, min_support=0, max_steps=1000)


@pytest.mark.kernel
def test_the_basis_of_more_objects_than_a_word_has_bits():
    for seed in range(12):
        context = brute.random_context(seed, objects=200, attributes=8)
        for least in 0, 20:
            expected = [p for p in pseudo_intents(context) if brute.support(context, p) >= least]
            basis = fca.implication_basis(context, least)
            assert sorted(list(rule.premise) for rule in basis) == sorted(map(sorted, expected))


@pytest.mark.parametrize(("name", "count"), [("wine", 9175), ("mushroom", 2323)])
def test_a_whole_basis_comes_with_the_default_limits(shared_data, name, count):
    context = fca.read_context(shared_data / "contexts" / f"{name}.dat")
    found = fca.findings(context, min_confidence=1)
    assert (found.total, found.min_support) == (count, 0)


def test_rules_about_an_attribute_are_those_better_than_any_wider():
    for seed in range(60):
        context = brute.random_context(seed, objects=12)
        for target in context.attributes[:1]:
            extents = {frozenset(context.extent(s)) for s in brute.subsets(context.attributes[1:])}
            having = set(context.extent([target]))
            share = {extent: len(extent & having) / len(extent) for extent in extents if extent}
            expected = [
                sorted(extent)
                for extent, own in share.items()
                if own >= 0.5 and all(own > share[wider] for wider in share if extent < wider)
            ]
            rules = fca.findings(context, None, min_confidence=0.5, about=[target]).rules
            assert sorted(sorted(context.extent(r.premise)) for r in rules) == sorted(expected)
            assert all(rule.conclusion == (target,) for rule in rules)
