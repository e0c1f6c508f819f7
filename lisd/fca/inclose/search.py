# mypyc: compile
"""The search of In-Close (Andrews, "In-Close, a fast algorithm for computing formal concepts").

A concept's children each add one attribute, the pivot. Attributes are ranked, commonest first,
and the pivot parts each row of the child's extent into a head, the commoner attributes, and a
tail, the rarer ones.

- If the tails share an attribute, the child is not canonical: another branch finds it.
- Attributes that all heads share complete its intent.
- The rest of the heads are the pivots of its own children.

As in LCM (Uno, Kiyomi and Arimura, 2004), an extent is a table of its own, where rows with equal
heads are merged. Short rows keep sparse contexts cheap, and merging keeps dense ones so.

Tables and lists of rows are stacked in one array of cells. A row is its weight (the number of
objects it stands for), its ranks in ascending order, and END.
"""

from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from lisd.fca.bits import zeros

END: Final = 0x7FFFFFFF
FRAME: Final = 5  # cells per waiting child: pivot, start and stop of its rows, parent's size, top


def encode(rows: Sequence[Collection[int]]) -> tuple["array[int]", list[int]]:
    """The first table, and the attribute of each rank.

    Rows are sorted, so equal heads are neighbours here and in every table made from this one.
    Each ends in one extra rank, the pivot of the top concept.
    """
    counts = Counter(chain.from_iterable(rows))
    attributes = sorted(counts, key=counts.__getitem__, reverse=True)
    rank_of = dict(zip(attributes, range(len(attributes)), strict=True))
    ending = [len(attributes), END]
    ranked: list[list[object]] = []
    for row in rows:
        ranks: list[object] = list(map(rank_of.__getitem__, row))
        ranks.sort()
        ranks.extend(ending)
        ranked.append(ranks)
    ranked.sort()
    cells: list[object] = []
    for ranks in ranked:
        cells.append(1)
        cells.extend(ranks)
    return array("q", cells), attributes  # type: ignore[arg-type]


def tail_of(cells: vec[i64], row: i64, pivot: i64) -> i64:
    at = row + 1
    while cells[at] != pivot:
        at += 1
    return at + 1


def copy_tail(cells: vec[i64], tail: i64, to: i64) -> i64:
    """Copy the ranks at `tail`, and return where their END now is."""
    while cells[tail] != END:
        cells[to] = cells[tail]
        tail += 1
        to += 1
    cells[to] = END
    return to


def intersect(cells: vec[i64], kept: i64, tail: i64) -> i64:
    """Drop the ranks at `kept` that are not at `tail`, and return where their END now is."""
    to = kept
    rank = cells[kept]
    while rank != END:  # sums in place of branches, which would be mispredicted half the time
        other = cells[tail]
        cells[to] = rank
        to += i64(rank == other)
        kept += i64(rank <= other)
        tail += i64(other <= rank)
        rank = cells[kept]
    cells[to] = END
    return to


def is_canonical(cells: vec[i64], start: i64, stop: i64, pivot: i64, scratch: i64) -> bool:
    """Whether the tails of the rows listed from `start` to `stop` have nothing in common."""
    tail = tail_of(cells, cells[start], pivot)
    if stop - start == 1:
        return cells[tail] == END
    end = copy_tail(cells, tail, scratch)
    while end > scratch and stop - start > 1:
        stop -= 1  # from the far end, where rows are least like the first
        end = intersect(cells, scratch, tail_of(cells, cells[stop], pivot))
    return end == scratch


def same_head(cells: vec[i64], row: i64, other: i64, pivot: i64) -> bool:
    while cells[row + 1] == cells[other + 1]:
        if cells[row + 1] == pivot:
            return True
        row += 1
        other += 1
    return False


class Search:
    """A depth-first search that can pause. `min_support` may be raised while it does.

    The top concept's branches are dealt into `parts`, and only one `part` is searched.
    Part 0 reports the top concept itself.
    """

    def __init__(
        self, table: "array[int]", attributes: list[int], min_support: int, part: int, parts: int
    ) -> None:
        size = len(attributes) + 1
        self.min_support: i64 = min_support
        self.attributes: list[object] = list(attributes)
        self.cells = vec[i64](table)
        self.room: i64 = 2 * len(table)  # the most that one concept stacks
        self.part: i64 = part
        self.parts: i64 = parts
        self.intent: list[object] = [None] * size
        # By rank, and all zero between concepts: objects and rows whose head has it, and where
        # its next row is to be listed.
        self.objects = zeros(size)
        self.rows = zeros(size)
        self.slot = zeros(size)
        self.seen = zeros(size)  # the ranks that the heads hold
        self.seen_count: i64 = 0
        self.stack = zeros(FRAME * size)
        self.depth: i64 = 0
        self.root: i64 = size - 1

        start: i64 = len(table)
        cells = self.cells
        row: i64 = 0
        while row < start:
            cells = append(cells, row)
            row = tail_of(cells, row, self.root) + 1
        self.cells = cells
        if start:
            self.push(self.root, start, len(cells), 0, len(cells))

    def advance(self, count: i64) -> list[tuple[tuple[int, ...], int]]:
        """The next `count` intents with their supports; fewer only at the end."""
        found: list[tuple[tuple[int, ...], int]] = []
        while self.depth and len(found) < count:
            self.depth -= FRAME
            stack, at = self.stack, self.depth
            pivot = stack[at]
            start, stop, top = stack[at + 1], stack[at + 2], stack[at + 4]
            if top + self.room > len(self.cells):
                self.cells = extend(self.cells, zeros(top + self.room))
            if is_canonical(self.cells, start, stop, pivot, top):
                self.close(pivot, start, stop, stack[at + 3], top, found)
        return found

    def close(
        self,
        pivot: i64,
        start: i64,
        stop: i64,
        size: i64,
        top: i64,
        found: list[tuple[tuple[int, ...], int]],
    ) -> None:
        """Complete and report a canonical child's intent, and stack its own children."""
        support = self.count_heads(pivot, start, stop)
        objects, rows, slot, seen = self.objects, self.rows, self.slot, self.seen
        intent, attributes = self.intent, self.attributes
        if pivot != self.root:
            intent[size] = attributes[pivot]
            size += 1
        table = top
        for i in range(self.seen_count):
            rank = seen[i]
            if objects[rank] == support:
                intent[size] = attributes[rank]
                size += 1
            elif objects[rank] >= self.min_support:
                slot[rank] = table
                table += rows[rank]
        if support >= self.min_support and (pivot != self.root or self.part == 0):
            found.append((tuple(intent[:size]), support))  # type: ignore[arg-type]

        listed = table
        if table > top:
            top = self.write_table(pivot, start, stop, table)
        i = self.seen_count
        while i:
            i -= 1
            rank = seen[i]
            if slot[rank]:
                listed -= rows[rank]
                if pivot != self.root or rank % self.parts == self.part:
                    self.push(rank, listed, slot[rank], size, top)
            objects[rank] = rows[rank] = slot[rank] = 0

    def count_heads(self, pivot: i64, start: i64, stop: i64) -> i64:
        """Fill `objects`, `rows` and `seen`, and return the support."""
        cells, objects, rows, seen = self.cells, self.objects, self.rows, self.seen
        support: i64 = 0
        seen_count: i64 = 0
        for i in range(start, stop):
            at = cells[i]
            weight = cells[at]
            support += weight
            at += 1
            rank = cells[at]
            while rank != pivot:
                if rows[rank] == 0:
                    seen[seen_count] = rank
                    seen_count += 1
                rows[rank] += 1
                objects[rank] += weight
                at += 1
                rank = cells[at]
        self.seen_count = seen_count
        return support

    def write_table(self, pivot: i64, start: i64, stop: i64, top: i64) -> i64:
        """Stack the extent's table, list each row under its pivots, and return the new top."""
        cells, slot = self.cells, self.slot
        while start < stop:
            first = cells[start]
            start += 1
            tail = top + 1
            at = first + 1
            rank = cells[at]
            while rank != pivot:
                if slot[rank]:
                    cells[slot[rank]] = top
                    slot[rank] += 1
                    cells[tail] = rank
                    tail += 1
                at += 1
                rank = cells[at]
            if tail == top + 1:
                continue  # no child has this row
            end = copy_tail(cells, at + 1, tail)
            weight = cells[first]
            while start < stop and same_head(cells, first, cells[start], pivot):
                row = cells[start]
                weight += cells[row]
                if end > tail:
                    end = intersect(cells, tail, row + at + 1 - first)
                start += 1
            cells[top] = weight
            top = end + 1
        return top

    def push(self, pivot: i64, start: i64, stop: i64, size: i64, top: i64) -> None:
        if self.depth == len(self.stack):
            self.stack = extend(self.stack, zeros(self.depth))
        stack, at = self.stack, self.depth
        stack[at] = pivot
        stack[at + 1] = start
        stack[at + 2] = stop
        stack[at + 3] = size
        stack[at + 4] = top
        self.depth += FRAME
