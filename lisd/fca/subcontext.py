# mypyc: compile
"""The sub-context K(D) of Ferré's Definition 4, cut down to the objects that matter.

Each object gets the mask of the attributes that it shares with D, and objects with equal masks
form a class. Walking D's columns finds them all, but costs as much as the whole context when an
attribute is very frequent. So the longest columns are skipped. A subset of D that has a walked
attribute still has its whole extent here. For a subset of the skipped attributes, a few
*witnesses* stand in for the extent: objects that share no more than the whole extent does.
"""

from typing import Final

from librt.vecs import append, pop, vec
from mypy_extensions import i32, i64

from lisd.fca.incidence import Column, Incidence, intersection
from lisd.fca.masks import WORD, MaskIndex, Masks, lowest_bit, zeros

SEARCH_COST: Final = 64  # finding one subset's witnesses costs as much as walking this many objects
SAMPLE: Final = 6  # the objects of an extent that are tried before witnesses are sought by column


class SubContext:
    """Classes are numbered. `members` from `first_member[c]` along `next_member` are class c's."""

    def __init__(self, context: Incidence, description: vec[i32], masks: Masks) -> None:
        self._context = context
        self._masks = masks
        self._skipped_positions = vec[i64]()
        self._skipped = vec[vec[i64]]()  # their columns' bits, the longest column first
        self.classes = MaskIndex()
        self.first_member = vec[i64](capacity=64)
        self.members = vec[i32](capacity=256)

        columns = [context.column(attribute) for attribute in description]
        self._choose_skipped(columns)
        for position in range(i64(len(columns))):
            if position not in self._skipped_positions:
                self._walk(columns[position], position)
        self._walked = len(self.members)
        everything = context.everything.bits(context.capacity())
        self._find_witnesses(vec[vec[i64]]([everything]), len(self._skipped))
        self.next_member = zeros(len(self.members))
        self._classify()

    def _choose_skipped(self, columns: list[Column]) -> None:
        """Each skipped column doubles the subsets to search, so it must be longer than that."""
        capacity = self._context.capacity()
        cost: i64 = SEARCH_COST
        while True:
            longest: i64 = -1
            size = max(cost, capacity // 256)  # the bits of a shorter one would waste memory
            for position in range(i64(len(columns))):
                if columns[position].size > size and position not in self._skipped_positions:
                    longest, size = position, columns[position].size
            if longest < 0:
                return
            self._skipped_positions = append(self._skipped_positions, longest)
            self._skipped = append(self._skipped, columns[longest].bits(capacity))
            cost *= 2

    def _walk(self, column: Column, position: i64) -> None:
        shared, members = self._context.scratch, self.members
        for obj in column.objects():
            mask = shared[i64(obj)]
            if not mask:
                members = append(members, obj)
            shared[i64(obj)] = self._masks.flip(mask, position)
        self.members = members

    def _find_witnesses(self, subset: vec[vec[i64]], remaining: i64) -> None:
        """For a subset, given as columns, and its unions with the first `remaining` skipped."""
        size = len(subset) - 1  # the column of all objects comes first
        obj = _next_object(subset, 0)
        if obj < 0:
            return
        self._witness(obj)
        closure = self._context.row(obj)
        sampled = 1
        while len(closure) > size and sampled < SAMPLE:
            obj = _next_object(subset, obj + 1)
            if obj < 0:
                return  # the whole extent is here, and with it those of all larger subsets
            self._witness(obj)
            closure = intersection(closure, self._context.row(obj))
            sampled += 1
        if len(closure) > size:
            for attribute in closure:
                words = self._context.column(attribute).bits(self._context.capacity())
                obj = _object_outside(subset, words)
                if obj >= 0:
                    self._witness(obj)
        for index in range(remaining):
            subset = append(subset, self._skipped[index])
            self._find_witnesses(subset, index)
            subset, _ = pop(subset)

    def _witness(self, obj: i64) -> None:
        if not self._context.scratch[obj]:
            self._context.scratch[obj] = -1
            self.members = append(self.members, i32(obj))

    def _classify(self) -> None:
        shared = self._context.scratch
        for member in range(len(self.members)):
            obj = i64(self.members[member])
            mask = shared[obj] if member < self._walked else 0
            shared[obj] = 0
            for index in range(len(self._skipped)):
                if (self._skipped[index][obj // WORD] >> (obj % WORD)) & 1:
                    mask = self._masks.flip(mask, self._skipped_positions[index])
            number = self.classes.find(mask)
            if number < 0:
                number = self.classes.add(mask)
                self.first_member = append(self.first_member, -1)
            self.next_member[member] = self.first_member[number]
            self.first_member[number] = member


def _common_word(columns: vec[vec[i64]], index: i64) -> i64:
    word: i64 = -1
    for number in range(len(columns)):
        word &= columns[number][index]
    return word


def _next_object(columns: vec[vec[i64]], start: i64) -> i64:
    """The first object from `start` on that is in all the columns, or -1."""
    wanted: i64 = -1
    wanted <<= start % WORD
    for index in range(start // WORD, len(columns[0])):
        word = _common_word(columns, index) & wanted
        if word:
            return index * WORD + lowest_bit(word)
        wanted = -1
    return -1


def _object_outside(columns: vec[vec[i64]], other: vec[i64]) -> i64:
    """An object that is in all the columns but not in the other one, or -1."""
    for index in range(len(columns[0])):
        word = _common_word(columns, index) & ~other[index]
        if word:
            return index * WORD + lowest_bit(word)
    return -1
