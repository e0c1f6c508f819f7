"""The order of hits."""

import os
import random

import pytest
from homes import prose

from lisd.query.search.closeness import HALF_IN_WORDS, togetherness
from lisd.store.occurrences import Finder
from lisd.store.sequences import BODY
from lisd.store.varints import pack_one

pytestmark = pytest.mark.kernel


def ranked(home, query, **options):
    return [os.path.basename(path) for path in home.library.paths(query, **options)]


def test_a_repeated_word_of_free_text_weighs_more(home):
    home.write("wing.txt", "Note\nthe wing")
    home.write("tail.txt", "Note\nthe tail")
    home.index()
    assert ranked(home, "tail or wing, which wing?", any_word=True) == ["wing.txt", "tail.txt"]
    assert ranked(home, "tail or wing, which tail?", any_word=True) == ["tail.txt", "wing.txt"]


def test_of_long_documents_the_one_with_the_words_together_wins(home):
    hay = "Some hay lies in a very large barn. "
    for name, gap in (("beside", 0), ("near", 3), ("apart", 200)):
        home.write(f"{name}.txt", f"Book\nred {hay * gap} valve {hay * (220 - gap)}")
    home.write("often.txt", f"Book\nred red {hay * 200} valve {hay * 20}")
    home.write("note.txt", "Note\nA red valve.")
    home.index()
    order = ["note.txt", "beside.txt", "near.txt", "often.txt", "apart.txt"]
    assert ranked(home, "red valve") == order


def test_free_text_lifts_a_hit_that_resembles_the_best(home):
    for number in range(12):
        home.write(f"{number}.txt", f"Note {number}\nspoiler damping of the wing and the rudder")
    home.write("flight.txt", "Note\ndamping of a wing, and then of a rudder")
    home.write("music.txt", "Note\ndamping of a violin")
    home.index()
    assert ranked(home, "spoiler OR damping")[-2:] == ["music.txt", "flight.txt"]
    assert ranked(home, "spoiler damping", any_word=True)[-2:] == ["flight.txt", "music.txt"]


@pytest.mark.parametrize("any_word", [False, True])
def test_the_order_does_not_depend_on_the_limit(home, any_word):
    chance = random.Random(0)
    for number in range(130):
        home.write(f"{number}.txt", prose(chance, "flight", 600 if number % 9 else 30))
    home.index()
    everything = ranked(home, "wing rudder", any_word=any_word)
    assert len(everything) > 100
    for limit in (1, 10, 101):
        assert ranked(home, "wing rudder", any_word=any_word, limit=limit) == everything[:limit]


def test_phrases_and_their_closeness_against_brute_force():
    chance = random.Random(0)
    vocabulary = [2, 3, 130, 258, 20_000]  # some share their first or last byte
    for _ in range(300):
        words = chance.choices([*vocabulary, 7], [1, 1, 1, 1, 1, chance.choice([1, 200])], k=200)
        phrases = [
            [chance.sample(vocabulary, chance.randint(1, 2)) for _ in range(chance.randint(1, 3))]
            for _ in range(2)
        ]
        expected = [
            (end + 1 - len(places), end, number)
            for end in range(len(words))
            for number, places in enumerate(phrases)
            if end + 1 >= len(places)
            and all(words[end - back] in place for back, place in enumerate(reversed(places)))
        ]
        found = Finder(phrases).find(b"".join(map(pack_one, words)), BODY)
        assert list(zip(found.starts, found.ends, found.phrases, strict=True)) == expected
        gaps = [max(b[0] - a[1], a[0] - b[1], 0) for a in expected for b in expected if a[2] < b[2]]
        added = HALF_IN_WORDS / (HALF_IN_WORDS + min(gaps)) if gaps else 0
        assert togetherness(found, [3.0, 1.0]) == pytest.approx(added)
