# mypyc: compile
"""Subsets of one description, each held in a machine word."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from lisd.fca.bits import WORD, bit_count, lowest_bit, zeros


@final
class Masks:
    """Operations on the subsets of `width` positions. Equal subsets are equal masks; 0 is empty.

    Up to the width of a word, a mask is the subset's bits. Past it, a mask is the subset's
    number in a table of long integers, so that callers need no second algorithm. Most operations
    take many masks at once, since a call costs more than the work on one word.
    """

    def __init__(self, width: i64) -> None:
        self._width: Final = width
        self._wide: Final = width > WORD
        self._subsets: Final[list[int]] = [0]
        self._numbers: Final[dict[int, int]] = {0: 0}

    def size(self, mask: i64) -> i64:
        if self._wide:
            return self._subsets[mask].bit_count()
        return bit_count(mask)

    def select(self, mask: i64, items: vec[i32]) -> vec[i32]:
        """The items at the mask's positions."""
        if self._wide:
            subset = self._subsets[mask]
            return vec[i32]([items[p] for p in range(len(items)) if (subset >> int(p)) & 1])
        selected = vec[i32]([0] * bit_count(mask))
        for index in range(len(selected)):
            selected[index] = items[lowest_bit(mask)]
            mask &= mask - 1
        return selected

    def meets(self, mask: i64, others: vec[i64]) -> vec[i64]:
        """The mask's intersection with each of the others."""
        if self._wide:
            subset = self._subsets[mask]
            return vec[i64]([self._number(subset & self._subsets[other]) for other in others])
        meets = zeros(len(others))
        for index in range(len(others)):
            meets[index] = mask & others[index]
        return meets

    def find_superset(self, mask: i64, others: vec[i64], start: i64) -> i64:
        """The index of the first of `others[start:]` that contains the mask, or -1."""
        wide = self._wide
        for index in range(start, len(others)):
            other = others[index]
            if not (self._exceeds(mask, other) if wide else mask & ~other != 0):
                return index
        return -1

    def maximal(self, masks: vec[i64], without: i64) -> vec[i64]:
        """The distinct masks that no other contains, once `without` is left out."""
        wide = self._wide
        remaining = zeros(len(masks))
        count: i64 = 0
        for mask in masks:
            remaining[count] = mask
            count += i64(mask != without)
        maximal = vec[i64](capacity=8)
        while count:
            greatest = remaining[0]  # as a number, so no other contains it
            for index in range(count):
                mask = remaining[index]
                if self._subsets[mask] > self._subsets[greatest] if wide else mask > greatest:
                    greatest = mask
            maximal = append(maximal, greatest)
            before, count = count, 0
            for index in range(before):
                mask = remaining[count] = remaining[index]
                count += i64(self._exceeds(mask, greatest) if wide else mask & ~greatest != 0)
        return maximal

    def largest_first(self, masks: vec[i64]) -> vec[i64]:
        """A counting sort by size, which puts every mask after its supersets."""
        missing, starts = zeros(len(masks)), zeros(self._width + 2)
        for index in range(len(masks)):
            missing[index] = self._width - self.size(masks[index])
            starts[missing[index] + 1] += 1
        for index in range(self._width):
            starts[index + 1] += starts[index]
        ordered = zeros(len(masks))
        for index in range(len(masks)):
            ordered[starts[missing[index]]] = masks[index]
            starts[missing[index]] += 1
        return ordered

    def mark(self, masks: vec[i64], objects: vec[i32], position: i64) -> None:
        """Add a position to the masks of some objects."""
        if self._wide:
            for obj in objects:
                masks[i64(obj)] = self._number(self._subsets[masks[i64(obj)]] | 1 << int(position))
        else:
            for obj in objects:
                masks[i64(obj)] |= 1 << position

    def _exceeds(self, mask: i64, other: i64) -> bool:
        return self._subsets[mask] & ~self._subsets[other] != 0

    def _number(self, subset: int) -> i64:
        number = self._numbers.setdefault(subset, len(self._subsets))
        if number == len(self._subsets):
            self._subsets.append(subset)
        return number


@final
class MaskIndex:
    """Numbers distinct masks 0, 1, 2, ... as they come: a hash table that boxes nothing."""

    def __init__(self) -> None:
        self.masks = vec[i64](capacity=256)
        self._slots = vec[i32]([0] * 4096)  # a mask's number plus one

    def find(self, mask: i64) -> i64:
        """The mask's number, or -1."""
        return i64(self._slots[self._slot(mask)]) - 1

    def add(self, mask: i64) -> i64:
        """The mask's number, which is the next one if the mask is new."""
        slot = self._slot(mask)
        if self._slots[slot]:
            return i64(self._slots[slot]) - 1
        self.masks = append(self.masks, mask)
        count = len(self.masks)
        self._slots[slot] = i32(count)
        if 4 * count > len(self._slots):
            self._slots = vec[i32]([0] * (4 * len(self._slots)))
            for number in range(count):
                self._slots[self._slot(self.masks[number])] = i32(number + 1)
        return count - 1

    def number(self, masks: vec[i64]) -> None:
        """Replace each of the masks by what `add` gives for it."""
        slots, known = self._slots, self.masks
        for index in range(len(masks)):
            mask = masks[index]
            number = i64(slots[mask & (len(slots) - 1)]) - 1  # a guess, to save a call
            if number < 0 or known[number] != mask:
                number = self.add(mask)
                slots, known = self._slots, self.masks
            masks[index] = number

    def _slot(self, mask: i64) -> i64:
        """A mask of up to 12 bits, the usual kind, is its own hash."""
        last = len(self._slots) - 1
        slot = (mask ^ ((mask >> 12) * 0x1E3779B97F4A7C15 >> 32)) & last
        while self._slots[slot] and self.masks[i64(self._slots[slot]) - 1] != mask:
            slot = (slot + 1) & last
        return slot
