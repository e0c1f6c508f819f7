# mypyc: compile
"""Concepts with their covers, by neighbour search (Lindig, "Fast Concept Analysis", 2000).

It shares nothing with the incremental lattice, so each can check the other. Everything is kept
in flat arrays: about 100 bytes a concept and 8 an edge.

Objects with much the same attributes form a group, in which each has one bit of a word. So a
dense context is walked up to 63 objects at a time, and a sparse one object by object.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from lisd.fca.bits import WORD, bit_count, zeros

NONE: Final = -1


def filled(value: i64, count: i64) -> vec[i64]:
    return vec[i64]([value] * count)


class SortedSets:
    """A list of sets of numbers, each in ascending order."""

    def __init__(self) -> None:
        self.items = vec[i64]()
        self.starts = filled(0, 1)

    def count(self) -> i64:
        return len(self.starts) - 1

    def add(self, items: vec[i64], size: i64) -> None:
        for i in range(size):
            self.items = append(self.items, items[i])
        self.starts = append(self.starts, len(self.items))

    def equals(self, index: i64, items: vec[i64], size: i64) -> bool:
        start = self.starts[index]
        if self.starts[index + 1] - start != size:
            return False
        for i in range(size):  # noqa: SIM110 (a generator would be boxed)
            if self.items[start + i] != items[i]:
                return False
        return True


def digest(items: vec[i64], start: i64, stop: i64) -> i64:
    value: i64 = 0
    for i in range(start, stop):
        value = (((value & 0x7FFFFFFF) ^ (items[i] + 1)) * 0x9E3779B1) >> 13
    return value


def find_part(parts: vec[i64], first: i64, last: i64, group: i64) -> i64:
    """The place of a group among ascending pairs of a group and bits, or of a neighbour."""
    if last > first and parts[last - 2] <= group:  # as in dense contexts
        first = last - 2
    while first < last:
        middle = first + (((last - first) >> 2) << 1)
        if parts[middle] < group:
            first = middle + 2
        else:
            last = middle
    return first


class ObjectGroups:
    """Each group's attributes as ranks, commonest first, with the objects that have each."""

    def __init__(self, rows: Sequence[Collection[int]], attributes: list[int]) -> None:
        self.ranks = SortedSets()
        self.having = vec[i64]()  # beside `ranks.items`
        self.objects = vec[i64]()  # by group: the bits of all its objects
        self._bits = zeros(len(attributes))  # by rank, for the group being filled
        rank_of = {attribute: rank for rank, attribute in enumerate(attributes)}
        ranks: list[int] = []
        size: i64 = 0
        shortest = 0
        for row in sorted([sorted(map(rank_of.__getitem__, row)) for row in rows]):
            new = [rank for rank in row if not self._bits[rank]]
            shortest = min(shortest, len(row))
            # Walking a group for one of its objects costs at most a quarter more than that row.
            if size == WORD or (size and 4 * (len(ranks) + len(new)) > 5 * shortest):
                self._finish(ranks, size)
                ranks, new, size = [], row, 0
            if not size:
                shortest = len(row)
            ranks += new
            for rank in row:
                self._bits[rank] |= 1 << size
            size += 1
        if size:
            self._finish(ranks, size)

    def _finish(self, ranks: list[int], size: i64) -> None:
        ranks.sort()
        self.ranks.add(vec[i64](ranks), len(ranks))
        for rank in ranks:
            self.having = append(self.having, self._bits[rank])
            self._bits[rank] = 0
        self.objects = append(self.objects, (1 << int(size)) - 1)


class CoverGraph:
    """The concepts with at least `min_support` objects, and at least one, numbered from the top.

    Call `advance` until it returns False; only then are the upper covers complete.
    """

    def __init__(self, rows: Sequence[Collection[int]], min_support: int) -> None:
        counts = Counter(chain.from_iterable(rows))
        self.attributes = sorted(counts, key=counts.__getitem__, reverse=True)
        self.groups = ObjectGroups(rows, self.attributes)
        self.min_support: i64 = min_support

        self.intents = SortedSets()
        self.supports = vec[i64]()
        self.table = filled(NONE, 16)  # concepts by intent: open addressing, at most half full
        self.last_edge = vec[i64]()  # by concept; its edges upwards form a linked list
        self.previous_edge = vec[i32]()
        self.edge_target = vec[i32]()
        self.minimal_count: i64 = 0  # concepts with no lower cover among these

        # Concepts whose lower covers are still unknown, stacked. Each is the parts of its extent
        # (a group and some of its bits), then the number of their cells and its own number.
        self.waiting = zeros(16)
        self.top: i64 = 0

        # The current extent by attribute: how many objects have it, and its parts that do.
        width, cells, groups = len(counts), len(self.groups.having), len(self.groups.objects)
        self.counts = zeros(width)
        self.starts = zeros(width)
        self.ends = zeros(width)
        self.parts = zeros(2 * max(cells, groups))
        self.seen = zeros(width)
        # And by group: where its attributes outside the intent are listed, up to a NONE.
        self.beyond_starts = zeros(groups)
        self.beyond = zeros(cells + groups)
        self.gained = zeros(width)
        self.candidate = vec[i64](range(width))

        if rows and len(rows) >= min_support:
            for group in range(i64(groups)):
                self.parts[2 * group] = group
                self.parts[2 * group + 1] = self.groups.objects[group]
            shared = list(counts.values()).count(len(rows))  # they have the first ranks
            self.find_or_add(shared, 0, 2 * groups, len(rows))

    def concept_count(self) -> int:
        return len(self.supports)

    def edge_count(self) -> int:
        return len(self.edge_target)

    def cell_count(self) -> int:
        """The size of all intents and edges together."""
        return len(self.intents.items) + len(self.edge_target)

    def support(self, concept: i64) -> int:
        return self.supports[concept]

    def intent(self, concept: i64) -> tuple[int, ...]:
        """The concept's attributes in ascending order."""
        items, starts = self.intents.items, self.intents.starts
        ranks = items[starts[concept] : starts[concept + 1]]
        return tuple(sorted([self.attributes[rank] for rank in ranks]))

    def upper_covers(self, concept: i64) -> list[int]:
        covers: list[int] = []
        edge = self.last_edge[concept]
        while edge != NONE:
            covers.append(self.edge_target[edge])
            edge = i64(self.previous_edge[edge])
        return covers

    def advance(self, count: i64) -> bool:
        """Find the lower covers of `count` more concepts, and say whether any still wait."""
        while count and self.top:
            concept, size = self.waiting[self.top - 1], self.waiting[self.top - 2]
            self.top -= size + 2
            seen_count = self.count_attributes(self.top, self.top + size)
            self.split_extent(self.top, self.top + size, self.supports[concept])
            self.link_lower_covers(concept, seen_count)
            count -= 1
        return self.top > 0

    def count_attributes(self, start: i64, stop: i64) -> i64:
        """Fill `counts` and `seen`, make room in `parts`, and return how many were seen."""
        ranks, rank_starts = self.groups.ranks.items, self.groups.ranks.starts
        having, waiting = self.groups.having, self.waiting
        counts, starts, ends, seen = self.counts, self.starts, self.ends, self.seen
        seen_count: i64 = 0
        for part in range(start, stop, 2):
            group, objects = waiting[part], waiting[part + 1]
            several = objects & (objects - 1) != 0
            for at in range(rank_starts[group], rank_starts[group + 1]):
                if having[at] & objects:
                    rank = ranks[at]
                    if counts[rank] == 0:
                        seen[seen_count] = rank
                        seen_count += 1
                        ends[rank] = 0
                    counts[rank] += bit_count(having[at] & objects) if several else 1
                    ends[rank] += 2
        end: i64 = 0
        for i in range(seen_count):
            starts[seen[i]] = end
            end += ends[seen[i]]
            ends[seen[i]] = starts[seen[i]]
        return seen_count

    def split_extent(self, start: i64, stop: i64, support: i64) -> None:
        """Fill `parts` and `beyond`, for the attributes that may lead to a lower cover."""
        ranks, rank_starts = self.groups.ranks.items, self.groups.ranks.starts
        having, waiting, least = self.groups.having, self.waiting, self.min_support
        counts, ends, parts, beyond = self.counts, self.ends, self.parts, self.beyond
        listed: i64 = 0
        for part in range(start, stop, 2):
            group, objects = waiting[part], waiting[part + 1]
            self.beyond_starts[group] = listed
            for at in range(rank_starts[group], rank_starts[group + 1]):
                rank = ranks[at]
                if having[at] & objects and least <= counts[rank] < support:
                    end = ends[rank]
                    parts[end], parts[end + 1] = group, having[at] & objects
                    ends[rank] = end + 2
                    beyond[listed] = rank
                    listed += 1
            beyond[listed] = NONE
            listed += 1

    def link_lower_covers(self, concept: i64, seen_count: i64) -> None:
        counts, starts, ends, seen = self.counts, self.starts, self.ends, self.seen
        edges = len(self.edge_target)
        for i in range(seen_count):
            rank = seen[i]
            if starts[rank] < ends[rank] and (gained := self.cover_by(rank)):
                size = self.merge_gained(concept, gained)
                cover = self.find_or_add(size, starts[rank], ends[rank], counts[rank])
                self.previous_edge = append(self.previous_edge, i32(self.last_edge[cover]))
                self.last_edge[cover] = len(self.edge_target)
                self.edge_target = append(self.edge_target, i32(concept))
        if edges == len(self.edge_target):
            self.minimal_count += 1
        for i in range(seen_count):
            counts[seen[i]] = 0

    def cover_by(self, attribute: i64) -> i64:
        """List in `gained` what `attribute` adds to the intent, and return how much that is.

        That is a cover only if each attribute that it gains would have led to it too. Return 0
        if it is none, or if an earlier attribute stands for it.
        """
        counts, beyond = self.counts, self.beyond
        count = counts[attribute]
        at = self.beyond_starts[self.parts[self.starts[attribute]]]
        size: i64 = 0
        while (other := beyond[at]) != NONE:
            at += 1
            if other == attribute or (counts[other] >= count and self.implies(attribute, other)):
                if counts[other] > count or other < attribute:
                    return 0
                self.gained[size] = other
                size += 1
        return size

    def implies(self, attribute: i64, other: i64) -> bool:
        """Whether, in the current extent, all objects with the one attribute have the other."""
        parts, first, first_other = self.parts, self.starts[attribute], self.starts[other]
        at, at_other = self.ends[attribute] - 2, self.ends[other] - 2
        while at >= first:  # from the last group, which is least like the first
            at_other = find_part(parts, first_other, at_other, parts[at])
            if parts[at_other] != parts[at] or parts[at + 1] & ~parts[at_other + 1]:
                return False
            at -= 2
        return True

    def merge_gained(self, concept: i64, gained_count: i64) -> i64:
        """Put a concept's intent and `gained` into `candidate`, and return its size."""
        items, gained, candidate = self.intents.items, self.gained, self.candidate
        at, stop = self.intents.starts[concept], self.intents.starts[concept + 1]
        size = stop - at + gained_count
        taken: i64 = 0
        for i in range(size):
            if at < stop and (taken == gained_count or items[at] < gained[taken]):
                candidate[i] = items[at]
                at += 1
            else:
                candidate[i] = gained[taken]
                taken += 1
        return size

    def find_or_add(self, size: i64, start: i64, stop: i64, support: i64) -> i64:
        """The concept whose intent is `candidate`. A new one waits, with these `parts`."""
        mask = len(self.table) - 1
        slot = digest(self.candidate, 0, size) & mask
        while self.table[slot] != NONE:
            if self.intents.equals(self.table[slot], self.candidate, size):
                return self.table[slot]
            slot = (slot + 1) & mask
        concept = self.intents.count()
        self.table[slot] = concept
        self.intents.add(self.candidate, size)
        self.supports = append(self.supports, support)
        self.last_edge = append(self.last_edge, NONE)
        if 2 * self.intents.count() > mask:
            self.grow_table()

        top = self.top + stop - start + 2
        if top > len(self.waiting):
            self.waiting = extend(self.waiting, zeros(top))
        for at in range(start, stop):
            self.waiting[self.top + at - start] = self.parts[at]
        self.waiting[top - 2], self.waiting[top - 1] = stop - start, concept
        self.top = top
        return concept

    def grow_table(self) -> None:
        table = filled(NONE, 2 * len(self.table))
        items, starts = self.intents.items, self.intents.starts
        mask = len(table) - 1
        for concept in range(self.intents.count()):
            slot = digest(items, starts[concept], starts[concept + 1]) & mask
            while table[slot] != NONE:
                slot = (slot + 1) & mask
            table[slot] = concept
        self.table = table
