# mypyc: compile
"""Concepts with their covers, by neighbour search (Lindig, "Fast Concept Analysis", 2000).

It shares nothing with the incremental lattice, so each can check the other. Everything is kept
in flat arrays: about 100 bytes a concept and 8 an edge.
"""

from collections.abc import Collection, Sequence
from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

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

    def holds(self, index: i64, item: i64) -> bool:
        items = self.items
        low, high = self.starts[index], self.starts[index + 1]
        while low < high:
            middle = low + ((high - low) >> 1)
            if items[middle] == item:
                return True
            if items[middle] < item:
                low = middle + 1
            else:
                high = middle
        return False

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


class CoverGraph:
    """The concepts with at least `min_support` objects, and at least one, numbered from the top.

    Call `advance` until it returns False; only then are the upper covers complete.
    """

    def __init__(self, rows: Sequence[Collection[int]], min_support: int) -> None:
        self.attributes = sorted({attribute for row in rows for attribute in row})
        position = {attribute: i for i, attribute in enumerate(self.attributes)}
        self.rows = SortedSets()
        for row in rows:
            self.rows.add(vec[i64](sorted([position[attribute] for attribute in row])), len(row))
        self.min_support: i64 = min_support

        self.intents = SortedSets()
        self.supports = vec[i64]()
        self.table = filled(NONE, 16)  # concepts by intent: open addressing, at most half full
        self.last_edge = vec[i64]()  # by concept; its edges upwards form a linked list
        self.previous_edge = vec[i32]()
        self.edge_target = vec[i32]()
        self.minimal_count: i64 = 0  # concepts with no lower cover among these

        # Concepts whose lower covers are still unknown, and their extents, stacked alike.
        self.waiting = vec[i64]()
        self.waiting_count: i64 = 0
        self.extents = vec[i64](range(len(rows)))
        self.extents_top: i64 = 0

        # The current extent by attribute: how many objects have it, and which.
        width = len(self.attributes)
        self.counts = filled(0, width)
        self.ends = filled(0, width)
        self.members = filled(0, len(self.rows.items))
        self.seen = filled(0, width)
        self.candidate = filled(0, width)

        if rows and len(rows) >= min_support:
            shared = sorted(set(rows[0]).intersection(*rows))
            self.candidate = extend(vec[i64]([position[a] for a in shared]), self.candidate)
            self.find_or_add(len(shared), self.extents, 0, len(rows))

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
        return tuple(
            [self.attributes[item] for item in items[starts[concept] : starts[concept + 1]]]
        )

    def upper_covers(self, concept: i64) -> list[int]:
        covers: list[int] = []
        edge = self.last_edge[concept]
        while edge != NONE:
            covers.append(self.edge_target[edge])
            edge = i64(self.previous_edge[edge])
        return covers

    def advance(self, count: i64) -> bool:
        """Find the lower covers of `count` more concepts, and say whether any still wait."""
        while count and self.waiting_count:
            self.waiting_count -= 1
            self.link_lower_covers(self.waiting[self.waiting_count])
            count -= 1
        return self.waiting_count > 0

    def link_lower_covers(self, concept: i64) -> None:
        support = self.supports[concept]
        self.extents_top -= support
        seen_count = self.split_extent(self.extents_top, support)
        counts, seen = self.counts, self.seen
        edges = len(self.edge_target)
        for i in range(seen_count):
            count = counts[seen[i]]
            if count == support or count < self.min_support:
                continue
            size = self.cover_by(seen[i], support)
            if size:
                start = self.ends[seen[i]] - count
                cover = self.find_or_add(size, self.members, start, count)
                self.previous_edge = append(self.previous_edge, i32(self.last_edge[cover]))
                self.last_edge[cover] = len(self.edge_target)
                self.edge_target = append(self.edge_target, i32(concept))
        if edges == len(self.edge_target):
            self.minimal_count += 1
        for i in range(seen_count):
            counts[seen[i]] = 0

    def split_extent(self, start: i64, support: i64) -> i64:
        """Fill `counts`, `members` and `seen`, and return how many attributes were seen."""
        items, starts, extents = self.rows.items, self.rows.starts, self.extents
        counts, ends, members, seen = self.counts, self.ends, self.members, self.seen
        seen_count: i64 = 0
        for i in range(start, start + support):
            for at in range(starts[extents[i]], starts[extents[i] + 1]):
                attribute = items[at]
                if counts[attribute] == 0:
                    seen[seen_count] = attribute
                    seen_count += 1
                counts[attribute] += 1
        end: i64 = 0
        for i in range(seen_count):
            ends[seen[i]] = end
            end += counts[seen[i]]
        for i in range(start, start + support):
            member = extents[i]
            for at in range(starts[member], starts[member + 1]):
                attribute = items[at]
                members[ends[attribute]] = member
                ends[attribute] += 1
        return seen_count

    def cover_by(self, attribute: i64, support: i64) -> i64:
        """Close the intent plus `attribute` into `candidate`, and return its size.

        It is a cover only if each attribute that it gains would have led to it too. Return 0
        if it is none, or if an earlier attribute stands for it.
        """
        items, starts, counts = self.rows.items, self.rows.starts, self.counts
        count, stop = counts[attribute], self.ends[attribute]
        first = self.members[stop - count]
        size: i64 = 0
        for at in range(starts[first], starts[first + 1]):
            other = items[at]
            if other != attribute and counts[other] != support:
                if counts[other] < count or not self.all_have(stop - count + 1, stop, other):
                    continue
                if counts[other] > count or other < attribute:
                    return 0
            self.candidate[size] = other
            size += 1
        return size

    def all_have(self, start: i64, stop: i64, attribute: i64) -> bool:
        while start < stop and self.rows.holds(self.members[stop - 1], attribute):
            stop -= 1
        return start == stop

    def find_or_add(self, size: i64, objects: vec[i64], start: i64, support: i64) -> i64:
        """The concept whose intent is `candidate`. A new one waits, with `objects` as extent."""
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

        if self.waiting_count == len(self.waiting):
            self.waiting = append(self.waiting, 0)
        self.waiting[self.waiting_count] = concept
        self.waiting_count += 1
        if self.extents_top + support > len(self.extents):
            self.extents = extend(self.extents, filled(0, len(self.extents)))
        for i in range(support):
            self.extents[self.extents_top + i] = objects[start + i]
        self.extents_top += support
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
