# mypyc: compile
"""What a document is about: its terms, each weighted by how often and how early it comes."""

from collections.abc import Callable
from math import log
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.store.numbers import Numbers
from lisd.store.sequences import BODY, TITLE, Tally, body_sample, main_words

_OPENING: Final = 30.0  # words; a title and a first sentence say more than the rest
_OPENING_BONUS: Final = 4.0


class Profile:
    """Made from the term of each word in order, with zero for a word that has none."""

    def __init__(self, body: vec[i64], title: vec[i64]) -> None:
        tally = Tally(len(body) + len(title))
        weights = vec[float]([0.0] * (len(body) + len(title)))
        for section in (body, title):
            lateness = 1.0
            for term in section:
                if term:
                    position = tally.add(term, 1)
                    weights[position] += 1.0 + _OPENING_BONUS / (lateness * lateness)
                lateness += 1.0 / _OPENING
        weights = weights[: len(tally.items)]
        for index in range(len(weights)):
            weights[index] = log(1.0 + weights[index])
        self.terms = tally.items[:]
        self.weights = weights


def text_profile(body: list[str], title: list[str], look_up: Callable[[str], int]) -> Profile:
    """Each spelling is looked up once."""
    known: dict[str, int] = {}
    return Profile(_looked_up(body, known, look_up), _looked_up(title, known, look_up))


def _looked_up(words: list[str], known: dict[str, int], look_up: Callable[[str], int]) -> vec[i64]:
    terms = vec[i64](capacity=len(words))
    for word in words:
        term = known.get(word)
        if term is None:
            term = known[word] = look_up(word)
        terms = append(terms, term)
    return terms


def stored_profile(sequence: bytes, term_of: Numbers, whole: bool) -> Profile:
    """Unless it is wanted whole, a long document is read in a few evenly spaced passages."""
    body = main_words(sequence, BODY) if whole else body_sample(sequence)
    return Profile(_terms(body, term_of), _terms(main_words(sequence, TITLE), term_of))


def _terms(words: vec[i64], term_of: Numbers) -> vec[i64]:
    return vec[i64]([i64(term_of.values[word]) for word in words])
