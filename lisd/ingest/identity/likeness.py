"""Whether a text is a version of another, of which only a sketch is left.

A sketch is the lowest 16-bit hashes of a text's distinct words. It is kept in the journal, so it
must not depend on `lisd.text`, whose idea of a word may improve.
"""

import re
import struct
from collections.abc import Callable, Iterable
from typing import NamedTuple
from zlib import crc32

_CHARACTERS = 100_000  # of a longer text, only so many count
_SKETCHED = 192  # words
_FIGURE = 1  # the bit of a hash that is set if its word has a digit
_WORD = re.compile(r"\w+(?:[.,:/-]\d+)*")  # a date or an amount is one word

# Two invoices from one template share most words, and differ in their figures and names.
_FIGURE_WEIGHT = 4
_NAME_WEIGHT = 2
_SAME = 0.75  # of the weight must have stayed
SIMILAR = 0.5  # of the shorter text's words must be in the longer
_LEAST_PART = 0.2  # and these must be this share of the longer, or a heading would match anything


class Likeness(NamedTuple):
    kept: float = 0.0  # the share of the telling words that were not replaced by others
    overlap: float = 0.0  # the share of the shorter text's words that the longer has

    @property
    def is_similar(self) -> bool:
        """Perhaps a version, perhaps another document from the same template."""
        return self.overlap >= SIMILAR

    @property
    def is_version(self) -> bool:
        return self.is_similar and self.kept >= _SAME


class Wording:
    """The distinct words of a text, by their hashes."""

    def __init__(self, pieces: Iterable[str]) -> None:
        text = ""
        for piece in pieces:
            if len(text := text + piece) >= _CHARACTERS:
                break
        words = sorted(set(_WORD.findall(text, 0, _CHARACTERS)))  # so small letters prevail
        self._words = {_code(word): word for word in words}

    def sketch(self) -> bytes:
        lowest = sorted(self._words)[:_SKETCHED]
        return struct.pack(f">{len(lowest)}H", *lowest)

    def likeness(self, sketch: bytes, documents_with: Callable[[str], int]) -> Likeness:
        """Adding or deleting words leaves a text the same. Replacing telling ones does not."""
        old = _codes(sketch)
        highest = _highest(old)
        new = {code for code in self._words if code <= highest}
        shared, gained = old & new, new - old
        if not (common := _overlap(old, new)):
            return Likeness()

        def weight(codes: set[int]) -> float:
            words = [self._words[code] for code in codes]
            return sum(_weight(word, documents_with(word)) for word in words)

        if _is_filled_in_anew(_figures(old), _figures(new), weight):
            return Likeness(0.0, common)
        replaced = min(len(gained), len(old - shared)) - 1  # any edit may replace one
        cost = weight(gained) * replaced / len(gained) if replaced > 0 else 0.0
        kept = 1 - cost / (weight(shared) + cost) if cost else 1.0
        return Likeness(kept, common)


def overlap(sketch: bytes, other: bytes) -> float:
    """`Likeness.overlap`, from two sketches alone."""
    ours, theirs = _codes(sketch), _codes(other)
    highest = min(_highest(ours), _highest(theirs))
    return _overlap({c for c in ours if c <= highest}, {c for c in theirs if c <= highest})


def _is_filled_in_anew(old: set[int], new: set[int], weight: Callable[[set[int]], float]) -> bool:
    """Of two sets of figures. However long a form is, other numbers make it another document."""
    replaced = min(len(new - old), len(old - new))
    return replaced >= 2 and replaced * _FIGURE_WEIGHT >= weight(old & new) / 2


def _figures(codes: set[int]) -> set[int]:
    return {code for code in codes if code & _FIGURE}


def _code(word: str) -> int:
    is_figure = not word.isalpha() and any(map(str.isdigit, word))
    return crc32(word.lower().encode()) & 0xFFFF & ~_FIGURE | is_figure


def _codes(sketch: bytes) -> set[int]:
    return set(struct.unpack_from(f">{len(sketch) // 2}H", sketch))


def _highest(codes: set[int]) -> int:
    """Up to this hash, a sketch has all the words of its text."""
    return max(codes) if len(codes) >= _SKETCHED else 0xFFFF


def _overlap(one: set[int], other: set[int]) -> float:
    shared = len(one & other)
    if not shared or shared < _LEAST_PART * max(len(one), len(other)):
        return 0.0
    return shared / min(len(one), len(other))


def _weight(word: str, documents: int) -> float:
    """Two of the documents that have a word may be the two that are being compared."""
    weight = _FIGURE_WEIGHT if _code(word) & _FIGURE else _NAME_WEIGHT if word[0].isupper() else 1
    return float(weight / max(documents - 1, 1) ** 0.5)
