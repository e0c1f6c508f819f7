"""Prefixes of hundreds of words, alone and at the end of a phrase, against reading each text."""

import fnmatch
import random

import pytest
from homes import Home

from lisd.query.search import postings

pytestmark = pytest.mark.kernel


@pytest.fixture(scope="module")
def world(tmp_path_factory, workers):
    home, source, texts = Home(tmp_path_factory.mktemp("prefixes"), workers), random.Random(3), {}
    words = [first + "".join(source.choices("bcdfgklm", k=5)) for first in "qxz" * 900]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    for number in range(600):
        title, body = source.choices(words, k=2), source.choices(words, weights, k=number % 12)
        text = f"---\ntitle: {' '.join(title)}\n---\n{' '.join(body)}"
        texts[str(home.write(f"{number}.md", text))] = title, body
    home.index()
    return home.library, texts, words


@pytest.fixture(params=[0, 10**9], ids=["looked up", "read"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(postings, "_WORDS_PER_LOOKUP", request.param)


def test_every_word_of_a_prefix_is_found(world, either_way):
    library, texts, words = world
    for prefix in ("q", "x", "zb"):
        for field, sections in (("", slice(2)), ("title:", slice(1))):
            expected = {
                path
                for path, text in texts.items()
                if any(word.startswith(prefix) for part in text[sections] for word in part)
            }
            assert set(library.paths(f"{field}{prefix}*")) == expected
    for word in words[:3]:
        expected = {
            path
            for path, text in texts.items()
            if any(f" {word} z" in " " + " ".join(part) for part in text)
        }
        assert expected
        assert set(library.paths(f"{word}-z*")) == expected


def test_every_word_with_an_end_or_a_piece_is_found(world, either_way):
    library, texts, _ = world
    for query in ("*b", "*kl", "*g*", "*xb*", "*n*"):  # a word's key also has its language, `en`
        expected = {
            path for path, (title, body) in texts.items() if fnmatch.filter([*title, *body], query)
        }
        assert set(library.paths(query)) == expected


def test_the_ranking_does_not_depend_on_the_way(world, monkeypatch):
    answers = []
    for cost in (0, 10**9):
        monkeypatch.setattr(postings, "_WORDS_PER_LOOKUP", cost)
        answers.append(world[0].query("q*", limit=600))
    assert answers[0] == answers[1]
