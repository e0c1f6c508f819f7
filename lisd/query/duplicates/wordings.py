"""Whether two documents are the same one, perhaps edited."""

import re
from collections import Counter
from functools import cache, lru_cache

from pyroaring import BitMap

from lisd.store.shingles import Sketch, shingles
from lisd.store.snapshot import Snapshot

_OVERLAP = 0.7  # of four-word shingles, as Jaccard's index: about one word in twenty has changed
_FEW_SHINGLES = 20  # a sentence or two
_REMEMBERED = 1024  # documents
_TOKEN = re.compile(r"\d+(?:[.,:/-]\d+)*|[^\W\d]+")  # a figure, such as a date or a sum, or a word

# What tells two filled-in forms from two versions. Of the pairs of Reuters that overlap by 0.8,
# it sets apart about one in a hundred, and those are market reports of different days.
_FEWEST_BLANKS = 2  # one changed figure is a correction
_FIGURES_PER_BLANK = 20  # and so are a few in a large table
_WORDS_PER_BLANK = 4  # with more, the prose was edited


class Wordings:
    def __init__(self, snapshot: Snapshot) -> None:
        self._documents = snapshot.documents
        self._sketch = cache(self._read_sketch)
        self._shingles = lru_cache(_REMEMBERED)(self._read_shingles)
        self._tokens = lru_cache(_REMEMBERED)(self._read_tokens)

    def are_copies(self, one: int, other: int) -> bool:
        if self._sketch(one).most_overlap(self._sketch(other)) < _OVERLAP:
            return False
        mine, theirs = self._shingles(one), self._shingles(other)
        if mine and mine.jaccard_index(theirs) < _OVERLAP:
            return False
        first, second = self._documents[one], self._documents[other]
        if first.digest == second.digest:
            return True
        if not mine or (first.author and second.author and first.author != second.author):
            return False  # a reply that quotes a whole message is no version of it
        if len(mine) < _FEW_SHINGLES and first.title != second.title:
            return False  # two notes that so far have only their template's headings
        return mine == theirs or not _are_forms(self._tokens(one), self._tokens(other))

    def _read_sketch(self, document: int) -> Sketch:
        return Sketch(self._documents.sequence(document))

    def _read_shingles(self, document: int) -> BitMap:
        return shingles(self._documents.sequence(document))

    def _read_tokens(self, document: int) -> Counter[str]:
        pieces = self._documents.text(document)
        return Counter(token for piece in pieces for token in _TOKEN.findall(piece))


def _are_forms(one: Counter[str], other: Counter[str]) -> bool:
    """Whether they differ as two invoices do: one has figures and names where the other has others.

    Each replaced figure is a blank that was filled in, and all replaced names are one more.
    """
    mine, theirs = one - other, other - one
    figures = min(_figures(mine), _figures(theirs))
    has_other_names = all(any(token.istitle() for token in side) for side in (mine, theirs))
    words = max(sum(n for token, n in side.items() if token.islower()) for side in (mine, theirs))
    blanks = figures + has_other_names
    return (
        blanks >= _FEWEST_BLANKS
        and blanks * _FIGURES_PER_BLANK >= _figures(one)
        and blanks * _WORDS_PER_BLANK >= words
    )


def _figures(tokens: Counter[str]) -> int:
    return sum(count for token, count in tokens.items() if token[0].isdigit())
