"""Every evidence query gives its numbers, and strict suggestions are the paper's."""

import os
from itertools import combinations
from random import Random

import pytest
from homes import SUBJECTS, prose
from pyroaring import BitMap

from lisd.suggest.advise import Wanted
from lisd.suggest.concepts import strength, strongest

pytestmark = pytest.mark.kernel

ODD_TAGS = ['to "read"', "R&D (old)/c++", "back\\slash", "-übel OR 税"]
ODD_FOLDERS = ["a b/(c)", 'q"uote\\', os.fsdecode(b"caf\xe9"), "new\nline#1"]


@pytest.fixture
def odd(notes):
    """Odd names, two languages, a mailbox, and automatic tags on tagged documents."""
    random, tags = Random(2), {}
    for number in range(32):
        subject = list(SUBJECTS)[number % 4]
        path = notes.write(f'{ODD_FOLDERS[number % 4]}/{number} "x" \t.txt', subject)
        if number < 24:
            tags[path] = [ODD_TAGS[number % 4] if number < 20 else "other"]
    german = "Der Garten hat einen Kompost, und die Tomate wächst neben dem Flügel: {}"
    for number in range(3):
        tags[notes.home.write(f"de/{number}.txt", german.format("wing tomato"))] = ["deutsch"]
    head = "From a Mon Jan  1 00:00:00 2024\nFrom: a@b.c\nMessage-ID: <a#1@b>\n\n"
    notes.home.write("mail/box.mbox", head + prose(random, "money") + "\n")
    notes.write("inbox/a.txt", "money")
    notes.write("loose.txt", "garden")
    notes.home.index()
    notes.tag(tags)
    assert notes.automate(0.5)
    assert notes.library.count("is:tagged is:automatic")
    return notes


@pytest.mark.parametrize("wanted", [Wanted(min_score=0), Wanted(strict=True, limit=12)])
def test_every_evidence_query_gives_the_printed_numbers(odd, wanted):
    library, queries, kinds = odd.library, [], set()
    for file in [odd.outside("garden"), *library.paths()[::2], *library.paths("type:mail")]:
        (advice,) = library.suggestions.for_file(file, wanted)
        for suggestion in advice.suggestions:
            assert suggestion.evidence
            for evidence in suggestion.evidence:
                hits = library.paths(evidence.query)
                having = library.paths(f"({evidence.query}) {suggestion.attribute}")
                assert (len(hits), len(having)) == (evidence.documents, evidence.having)
                assert advice.address not in hits
                assert set(evidence.examples) <= set(having)
                assert wanted.strict or evidence.examples
                queries.append(evidence.query)
            kinds.add(suggestion.kind)
    assert kinds >= {"tag", "topic"} if wanted.strict else len(kinds) == 3
    assert any("-path:" in query for query in queries)
    assert wanted.strict or any("-is:automatic" in query for query in queries)


def test_evidence_is_a_few_of_the_documents_words_and_counts_no_automatic_tag(odd):
    library = odd.library
    file = odd.write("new.txt", "garden")
    odd.home.index()
    for suggestion in odd.ask(file, min_score=0):
        for evidence in suggestion.evidence:
            assert 1 <= len(evidence.shared) <= 3
            assert str(file) in library.paths(" ".join(evidence.shared))
            for path in library.paths(f"({evidence.query}) {suggestion.attribute}"):
                assert suggestion.value not in library.show(path).automatic_tags


def expected_features(description, others):
    """Theorem 1 by brute force: each attribute's best support over all subsets."""
    support = {}
    for size in range(len(description) + 1):
        for subset in combinations(description, size):
            if extent := [row for row in others if row.issuperset(subset)]:
                for attribute in set.intersection(*extent) - description:
                    support[attribute] = max(support.get(attribute, 0), len(extent))
    return support


def test_strict_gives_exactly_the_expected_features_by_support(notes):
    (notes.home.store / "settings.toml").write_text("key_terms = 5\n")
    for number in range(6):
        notes.write(f"{number}.txt", None)
    notes.home.index()
    rows = {path: set(notes.library.show(path).description) for path in notes.library.paths()}
    for path, description in rows.items():
        expected = expected_features(description, [rows[p] for p in rows if p != path])
        found = notes.library.suggestions.for_file(path, Wanted(strict=True))[0].suggestions
        assert {s.attribute: s.evidence[0].documents for s in found} == expected
        assert all(e.having == e.documents for s in found for e in s.evidence)
        order = [(s.kind, -s.evidence[0].documents) for s in found]
        assert order == sorted(order)
    assert notes.values(notes.outside("money"), strict=True)[0] == "money"


def test_a_longer_explanation_must_be_clearly_stronger():
    members = BitMap(range(50))
    wide, other = BitMap(range(80)), members | BitMap(range(100, 130))
    assert set(strongest({1: wide, 2: other}, members)[0].intent) == {1, 2}
    assert strongest({1: wide, 2: members | BitMap([99])}, members)[0].intent == (2,)
    assert strongest({1: BitMap([99])}, members) == []
    assert strength(1, 1) < strength(9, 10) < strength(90, 100) < 0.9


def test_a_threshold_holds_for_strict_suggestions_too(notes):
    file = notes.outside("money")
    every = notes.ask(file, "topic", strict=True) + notes.ask(file, strict=True)
    best = max(suggestion.score for suggestion in every)
    assert min(suggestion.score for suggestion in every) < min(best, 0.6)
    (advice,) = notes.library.suggestions.for_file(file, Wanted(min_score=best, strict=True))
    assert set(advice.suggestions) == {s for s in every if s.score == best}
