# mypyc: compile
"""Subsets of one description, each held in a machine word."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

WORD: Final = 63  # the sign bit would differ between compiled and uncompiled code


def bit(position: i64) -> i64:
    one: i64 = 1
    return one << position


def bit_count(word: i64) -> i64:
    count: i64 = 0
    while word:
        word &= word - 1
        count += 1
    return count


# The powers of two below 2**66 all differ modulo 67.
_POSITIONS: Final = vec[i64]([{2**p % 67: p for p in range(WORD)}.get(r, 0) for r in range(67)])


def lowest_bit(word: i64) -> i64:
    return _POSITIONS[(word & -word) % 67]


def zeros(length: i64) -> vec[i64]:
    return vec[i64]([0] * length)


class Masks:
    """Operations on the subsets of `width` positions. Equal subsets are equal masks; 0 is empty.

    Up to the width of a word, a mask is the subset's bits. Past it, a mask is the subset's
    number in a table of long integers, so that callers need no second algorithm.
    """

    def __init__(self, width: i64) -> None:
        self.wide = width > WORD
        self._subsets: list[int] = [0]
        self._numbers: dict[int, int] = {0: 0}

    def meet(self, first: i64, second: i64) -> i64:
        if self.wide:
            return self._number(self._subsets[first] & self._subsets[second])
        return first & second

    def flip(self, mask: i64, position: i64) -> i64:
        if self.wide:
            return self._number(self._subsets[mask] ^ (1 << int(position)))
        return mask ^ bit(position)

    def has(self, mask: i64, position: i64) -> bool:
        if self.wide:
            return (self._subsets[mask] >> int(position)) & 1 != 0
        return (mask >> position) & 1 != 0

    def size(self, mask: i64) -> i64:
        if self.wide:
            return self._subsets[mask].bit_count()
        return bit_count(mask)

    def first(self, mask: i64) -> i64:
        """The lowest position in a mask that is not empty."""
        if self.wide:
            subset = self._subsets[mask]
            return (subset & -subset).bit_length() - 1
        return lowest_bit(mask)

    def _number(self, subset: int) -> i64:
        number = self._numbers.setdefault(subset, len(self._subsets))
        if number == len(self._subsets):
            self._subsets.append(subset)
        return number


class MaskIndex:
    """Numbers distinct masks 0, 1, 2, ... as they come: a hash table that boxes nothing."""

    def __init__(self) -> None:
        self.masks = vec[i64](capacity=64)
        self._slots = zeros(256)  # a mask's number plus one

    def find(self, mask: i64) -> i64:
        """The mask's number, or -1."""
        return self._slots[self._slot(mask)] - 1

    def add(self, mask: i64) -> i64:
        """Number a mask that is not here yet."""
        number = len(self.masks)
        if 4 * number >= len(self._slots):
            self._slots = zeros(4 * len(self._slots))
            for earlier in range(number):
                self._slots[self._slot(self.masks[earlier])] = earlier + 1
        self._slots[self._slot(mask)] = number + 1
        self.masks = append(self.masks, mask)
        return number

    def _slot(self, mask: i64) -> i64:
        last = len(self._slots) - 1
        slot = ((mask ^ (mask >> 32)) * 0x1E3779B97F4A7C15 >> 32) & last
        while self._slots[slot] and self.masks[self._slots[slot] - 1] != mask:
            slot = (slot + 1) & last
        return slot
