# mypyc: compile
"""A document as a sequence of word ids, packed seven bits to a byte.

The sequence has five sections. Within one, a gap separates runs that no phrase may span.
"""

from typing import Final

from librt.strings import BytesWriter
from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8

from lisd.store.numbers import Numbers

GAP: Final = 0
NEXT_SECTION: Final = 1
FIRST_WORD: Final = 2

BODY: Final = 0
TITLE: Final = 1
AUTHOR: Final = 2
NAME: Final = 3
READINGS: Final = 4  # other ways to read the body, such as `email` for `e-mail`


def pack(words: vec[i64]) -> bytes:
    data = BytesWriter()
    for word in words:
        while word > 127:
            data.append(u8(word & 127 | 128))
            word >>= 7
        data.append(u8(word))
    return data.getvalue()


def unpack(sequence: bytes) -> vec[i64]:
    words = vec[i64]([0] * len(sequence))
    count: i64 = 0
    word: i64 = 0
    shift: i64 = 0
    for index in range(i64(len(sequence))):
        byte: i64 = sequence[index]
        word |= (byte & 127) << shift
        words[count] = word
        goes_on = byte >> 7  # used without a branch, which would be mispredicted at every word
        count, word, shift = count + 1 - goes_on, word * goes_on, (shift + 7) * goes_on
    return words[:count]


def sections(words: vec[i64]) -> list[vec[i64]]:
    found: list[vec[i64]] = []
    start: i64 = 0
    for index in range(len(words)):
        if words[index] == NEXT_SECTION:
            found.append(words[start:index])
            start = index + 1
    found.append(words[start:])
    return found


def with_section(sequence: bytes, section: int, replacement: bytes) -> bytes:
    parts = [pack(part) for part in sections(unpack(sequence))]
    parts[section] = replacement
    return pack_word(NEXT_SECTION).join(parts)


def body_words(sequence: bytes) -> set[int]:
    return {int(word) for word in sections(unpack(sequence))[BODY]}


def length(sequence: bytes) -> int:
    """In words. Other readings make a document no longer."""
    words = unpack(sequence)
    return len(words) - len(sections(words)[READINGS])


class Tally:
    """Distinct numbers in order of appearance, and how often each came."""

    def __init__(self, most: i64) -> None:
        size: i64 = 8
        while size < 2 * most:
            size *= 2
        self._slots = vec[i32]([0] * size)  # open addressing; a slot holds a position plus one
        self.items = vec[i64](capacity=most)
        self.counts = vec[i64](capacity=most)

    def add(self, item: i64, count: i64) -> i64:
        """Returns the item's position."""
        mask = len(self._slots) - 1
        slot = (item * 2654435761 >> 11) & mask
        while self._slots[slot]:
            position = i64(self._slots[slot]) - 1
            if self.items[position] == item:
                self.counts[position] += count
                return position
            slot = (slot + 1) & mask
        self.items = append(self.items, item)
        self.counts = append(self.counts, count)
        self._slots[slot] = i32(len(self.items))
        return len(self.items) - 1


def count_words(words: vec[i64]) -> Tally:
    """Each word's frequency. One that occurs only among the other readings counts zero."""
    tally = Tally(len(words))
    section = 0
    for word in words:
        if word >= FIRST_WORD:
            tally.add(word, 0 if section == READINGS else 1)
        elif word == NEXT_SECTION:
            section += 1
    return tally


def count_terms(sequence: bytes, term_of: Numbers) -> Tally:
    """What a document is about: the frequency of each term in its body and title."""
    words = unpack(sequence)
    tally = Tally(len(words))
    section = 0
    for word in words:
        if word < FIRST_WORD:
            section += 1
            if section > TITLE:  # or a gap in the title, after which come its other readings
                break
        elif term_of.values[word]:
            tally.add(i64(term_of.values[word]), 1)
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


def find_word(sequence: bytes, packed: bytes, start: i64) -> i64:
    """Where a packed word next begins, or -1. The end of a longer word is no match."""
    position: i64 = sequence.find(packed, start)
    while position > 0 and sequence[position - 1] > 127:
        position = sequence.find(packed, position + 1)
    return position


def pack_word(word: int) -> bytes:
    return pack(vec[i64]([word]))
