# mypyc: compile
"""The sub-context K(D) of Ferré's Definition 4, cut down to the objects that matter.

Each object gets the mask of the attributes that it shares with D, and objects with equal masks
form a class. Walking D's columns finds them all, but costs as much as the whole context when an
attribute is very frequent. So the longest columns are skipped. A subset of D that has a walked
attribute still has its whole extent here. For a subset of the skipped attributes, a few
*witnesses* stand in for the extent: objects that share no more than the whole extent does.

Example. D is {a, b, c}, and the columns of a and b are skipped. Leave `SAMPLE` aside.

    1: a b x y     2: a b x y     3: a b x     4: a y     5: b c     6 to 9999: a b x

Walking c finds 5. The search for {a, b} takes 1, whose row leaves x and y in doubt. It passes
over 2, which has both and so can tell nothing, and takes 3, which lacks y. No object of the
extent lacks x, as a scan of the bits shows, 63 objects at a time. So 1 and 3 are the witnesses
that {a, b} closes to {a, b, x}. In the same way {a} takes 1, 3 and 4, {b} takes 1, 3 and 5, and
the empty set 1, 3, 4 and 5. Four objects now stand for 9,999.

Why it is right. A delta depends only on which subsets S of D have objects, and on their closures
in the whole context. Both are the same among the objects kept:

- Kept objects are real, so those with S share at least the closure of S.
- They share no more. If S has a walked attribute, all its objects are kept. Otherwise the search
  for S ends only when its witnesses share just S, or no object of S lacks anything they share.
- A subset is not searched in two cases. If a smaller one has its whole extent kept, then so has
  it. And adding to S an attribute of its closure changes no extent, here or in any larger subset,
  so the witnesses found without that attribute serve.

Supports do differ, so they are never counted here.
"""

from typing import Final, final

from librt.vecs import append, extend, pop, vec
from mypy_extensions import i32, i64

from lisd.fca.bits import WORD, lowest_bit, zeros
from lisd.fca.incremental.incidence import AttributeExtent, Incidence, intersection
from lisd.fca.incremental.masks import MaskIndex, Masks

SEARCH_COST: Final = 96  # finding one subset's witnesses costs as much as walking this many objects
SAMPLE: Final = 6  # the objects of an extent that are tried before witnesses are sought by column


@final
class SubContext:
    """The objects of a class are `members`, from `first_member` on along `next_member`."""

    def __init__(self, context: Incidence, description: vec[i32], masks: Masks) -> None:
        self._context: Final = context
        self._description: Final = description
        self._skipped_positions = vec[i64]()
        self._skipped = vec[vec[i64]]()  # their columns' bits, the longest column first
        self._searches: i64 = 0
        self._found = vec[i32](capacity=2048)  # objects, some more than once

        columns = [context.column(attribute) for attribute in description]
        self._skip_long_columns(columns)
        walked = self._walk_the_others(columns)
        self.members: Final = _distinct(self._found, context.scratch)
        self.classes: Final = MaskIndex()
        numbers = self._member_masks(walked, masks)
        self.classes.number(numbers)
        self._first_members: Final = vec[i64]([-1] * len(self.classes.masks))
        self.next_member: Final = _chain(numbers, self._first_members)

    def first_member(self, mask: i64) -> i64:
        """-1 if no class has this mask, as `next_member` is after the last."""
        number = self.classes.find(mask)
        if number < 0:
            return -1
        return self._first_members[number]

    def _skip_long_columns(self, columns: list[AttributeExtent]) -> None:
        """One more skipped column can double the searches, so it must be longer than they cost."""
        capacity = self._context.capacity()
        everything = self._context.everything.bits(capacity)
        self._find_witnesses(vec[vec[i64]]([everything]), 0)
        while True:
            longest: i64 = -1
            # The bits of a column that few objects are in would waste memory.
            size = max(SEARCH_COST * self._searches, capacity // 256)
            for position in range(i64(len(columns))):
                if columns[position].size > size and position not in self._skipped_positions:
                    longest, size = position, columns[position].size
            if longest < 0:
                return
            bits = columns[longest].bits(capacity)
            self._find_witnesses(vec[vec[i64]]([everything, bits]), len(self._skipped))
            self._skipped_positions = append(self._skipped_positions, longest)
            self._skipped = append(self._skipped, bits)

    def _walk_the_others(self, columns: list[AttributeExtent]) -> vec[vec[i32]]:
        """Each position's objects; none for a skipped one."""
        walked = vec[vec[i32]]([vec[i32]()] * len(columns))
        for position in range(i64(len(columns))):
            if position not in self._skipped_positions:
                walked[position] = columns[position].objects()
                self._found = extend(self._found, walked[position])
        return walked

    def _find_witnesses(self, subset: vec[vec[i64]], remaining: i64) -> None:
        """For a subset, given as columns, and its unions with the first `remaining` skipped."""
        self._searches += 1
        size = len(subset) - 1  # the column of all objects comes first
        closure = vec[i32]()
        useless = vec[vec[i64]]()  # the columns whose common objects cannot shrink the closure
        obj: i64 = -1
        found: i64 = 0
        while not found or len(closure) > size:
            obj = _next_object(subset, useless, obj + 1)
            if obj < 0:
                if found < SAMPLE:
                    return  # the whole extent is here, and with it those of all larger subsets
                break
            self._found = append(self._found, i32(obj))
            row = self._context.row(obj)
            closure = intersection(closure, row) if found else row
            found += 1
            if found >= SAMPLE and len(closure) > size:
                useless = self._bits(closure)
        for index in range(remaining):
            # An attribute of the closure would give the same extents again.
            if self._description[self._skipped_positions[index]] not in closure:
                subset = append(subset, self._skipped[index])
                self._find_witnesses(subset, index)
                subset, _ = pop(subset)

    def _bits(self, attributes: vec[i32]) -> vec[vec[i64]]:
        capacity = self._context.capacity()
        return vec[vec[i64]]([self._context.column(a).bits(capacity) for a in attributes])

    def _member_masks(self, walked: vec[vec[i32]], masks: Masks) -> vec[i64]:
        shared, members = self._context.scratch, self.members
        for position in range(len(walked)):
            masks.mark(shared, walked[position], position)
        for index in range(len(self._skipped)):
            having = _among(members, self._skipped[index])
            masks.mark(shared, having, self._skipped_positions[index])
        member_masks = zeros(len(members))
        for member in range(len(members)):
            obj = i64(members[member])
            member_masks[member], shared[obj] = shared[obj], 0
        return member_masks


def _distinct(objects: vec[i32], seen: vec[i64]) -> vec[i32]:
    """Overwrites `objects`. `seen` is all zeros before and after."""
    count: i64 = 0
    for obj in objects:
        objects[count] = obj
        count += 1 - seen[i64(obj)]
        seen[i64(obj)] = 1
    for index in range(count):
        seen[i64(objects[index])] = 0
    return objects[:count]


def _among(objects: vec[i32], column: vec[i64]) -> vec[i32]:
    """Those of the objects that are in a column."""
    among = vec[i32]([0] * len(objects))
    count: i64 = 0
    for obj in objects:
        among[count] = obj
        count += (column[i64(obj) // WORD] >> (i64(obj) % WORD)) & 1
    return among[:count]


def _chain(numbers: vec[i64], first: vec[i64]) -> vec[i64]:
    """Link the indices that hold equal numbers. Fills in each number's first; returns the next."""
    for index in range(len(numbers)):
        number = numbers[index]
        numbers[index], first[number] = first[number], index
    return numbers


def _common_word(columns: vec[vec[i64]], index: i64) -> i64:
    word: i64 = -1
    for number in range(len(columns)):
        word &= columns[number][index]
    return word


def _next_object(columns: vec[vec[i64]], unless: vec[vec[i64]], start: i64) -> i64:
    """The first object from `start` on that is in all `columns` but not all of `unless`, or -1."""
    count = len(columns)
    # Most words are ruled out by three columns, which are faster to read from variables.
    first, second, third = columns[1 % count], columns[2 % count], columns[count - 1]
    wanted: i64 = -1
    wanted <<= start % WORD
    for index in range(start // WORD, len(first)):
        word = first[index] & second[index] & third[index] & wanted
        wanted = -1
        if word and count > 4:
            word &= _common_word(columns, index)
        if word and len(unless):
            word &= ~_common_word(unless, index)
        if word:
            return index * WORD + lowest_bit(word)
    return -1
