# mypyc: compile
"""A document as a sequence of word ids. To other packages, its bytes are opaque.

The sequence has five sections. Within one, a gap separates runs that no phrase may span.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from lisd.store.numbers import Numbers
from lisd.store.varints import pack, pack_one, start_of, unpack

GAP: Final = 0
NEXT_SECTION: Final = 1
PIECES: Final = 2  # a gap before a run of pieces of a word, such as `java script`
FIRST_WORD: Final = 3

BODY: Final = 0
TITLE: Final = 1
AUTHOR: Final = 2
NAME: Final = 3
READINGS: Final = 4  # other ways to read the body, such as `email` for `e-mail`

_BOUNDARY: Final = pack_one(NEXT_SECTION)
_PASSAGES: Final = 12  # of a long body that is only sampled
_PASSAGE: Final = 320  # bytes, or about 200 words


def sequence_of(parts: list[vec[i64]]) -> bytes:
    """From the words of each section."""
    return _BOUNDARY.join([pack(part) for part in parts])


def sections(words: vec[i64]) -> list[vec[i64]]:
    found: list[vec[i64]] = []
    start: i64 = 0
    for index in range(len(words)):
        if words[index] == NEXT_SECTION:
            found.append(words[start:index])
            start = index + 1
    found.append(words[start:])
    return found


def section_bounds(sequence: bytes, section: i64) -> tuple[i64, i64]:
    """In bytes."""
    start: i64 = 0
    # `find` would stop at the second byte of each of the 128 words that end in a boundary's.
    for at in range(i64(len(sequence))):
        if sequence[at] == NEXT_SECTION and (at == 0 or sequence[at - 1] < 128):
            if not section:
                return start, at
            start, section = at + 1, section - 1
    return start, i64(len(sequence))


def with_section(sequence: bytes, section: int, replacement: bytes) -> bytes:
    start, end = section_bounds(sequence, section)
    return sequence[:start] + replacement + sequence[end:]


def main_words(sequence: bytes, section: i64) -> vec[i64]:
    """A section's words in order, without other readings such as `sq lite` for SQLite."""
    start, end = section_bounds(sequence, section)
    words = unpack(sequence[start:end])
    for index in range(len(words)):
        if words[index] < FIRST_WORD:
            return words[:index]
    return words


def body_sample(sequence: bytes) -> vec[i64]:
    """The words of a short body, or of a few evenly spaced passages of a long one."""
    end = section_bounds(sequence, BODY)[1]
    if end <= _PASSAGES * _PASSAGE:
        return unpack(sequence[:end])
    starts = [end * number // _PASSAGES for number in range(_PASSAGES)]
    passages = [
        sequence[start_of(sequence, at) : start_of(sequence, at + _PASSAGE)] for at in starts
    ]
    return unpack(b"".join(passages))


def length(sequence: bytes) -> int:
    """In words. Other readings make a document no longer."""
    words = unpack(sequence)
    return len(words) - len(sections(words)[READINGS])


@final
class Tally:
    """Distinct numbers in order of appearance, and how often each came.

    It takes at most `most` of them. Unlike a dict, it makes no object for a number.
    """

    def __init__(self, most: i64) -> None:
        size: i64 = 8
        while size < 2 * most:
            size *= 2
        self._slots = vec[i32]([0] * size)  # open addressing; a slot holds a position plus one
        self.items = vec[i64](capacity=most)
        self.counts = vec[i64](capacity=most)

    def add(self, item: i64, count: i64) -> i64:
        """Returns the item's position."""
        slot = self._slot(item)
        if self._slots[slot]:
            position = i64(self._slots[slot]) - 1
            self.counts[position] += count
            return position
        self.items = append(self.items, item)
        self.counts = append(self.counts, count)
        self._slots[slot] = i32(len(self.items))
        return len(self.items) - 1

    def position(self, item: i64) -> i64:
        """-1 if it has not come."""
        return i64(self._slots[self._slot(item)]) - 1

    def _slot(self, item: i64) -> i64:
        mask = len(self._slots) - 1
        slot = (item * 2654435761 >> 11) & mask
        while self._slots[slot] and self.items[i64(self._slots[slot]) - 1] != item:
            slot = (slot + 1) & mask
        return slot


def count_words(words: vec[i64]) -> Tally:
    """Each word's frequency. Other readings of the body count once at most, and pieces never."""
    tally = Tally(len(words))
    section: i64 = 0
    in_pieces = False
    for word in words:
        if word < FIRST_WORD:
            section += i64(word == NEXT_SECTION)
            in_pieces = word == PIECES
        else:
            position = tally.add(word, 0)
            if not (in_pieces or (section == READINGS and tally.counts[position])):
                tally.counts[position] += 1
    return tally


def shift_frequencies(
    sequence: bytes, term_of: Numbers, frequency: Numbers, step: i32, notable: i32
) -> list[int]:
    """Count a document in or out of its terms' frequencies; return those that reach `notable`."""
    words = unpack(sequence)
    terms = Tally(len(words))
    for word in words:
        if term_of.values[word]:
            terms.add(i64(term_of.values[word]), 1)
    reached: list[int] = []
    for term in terms.items:
        frequency.values[term] += step
        if frequency.values[term] == notable:
            reached.append(term)
    return reached
