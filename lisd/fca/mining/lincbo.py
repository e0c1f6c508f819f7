# mypyc: compile
"""The search of LinCbO (Janostik, Konecny and Krajča, 2021), with watches in place of counters.

Close-by-One visits each set that respects the implications found so far, subsets first. Such a
set is an intent, or else a pseudo-intent, which gives the next implication. Attributes are ranked,
rarest first. A child adds one, the pivot, and is canonical if it gains none of a lower rank.

LinCbO counts the attributes that each premise still lacks, and copies the counts for each child.
Here an implication waits at one attribute that its premise lacks, as a SAT solver watches a
literal, and is looked at only when that attribute is added. Going back needs no undoing, since
what the set lacked it still lacks.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from lisd.fca.bits import WORD, bit_count, lowest_bit, zeros

NONE: Final = -1
HOPELESS: Final = -2  # in place of a blocker: no set below this one can use the pivot either

# An implication is a stretch of cells: these four, then its premise and its conclusion.
NEXT: Final = 0  # the next that waits at the same attribute
SUPPORT: Final = 1  # if it is 0, the conclusion is every attribute and is not stored
PREMISE_END: Final = 2
END: Final = 3
PREMISE: Final = 4


@final
class Branch:
    """An intent whose children are being tried. Pairs of numbers are places in the two stacks."""

    def __init__(self, size: i64, extent: i64, extent_end: i64, untried: i64, kept: i64) -> None:
        self.size = size
        self.extent = extent
        self.extent_end = extent_end
        self.untried = untried  # the pivots that the parent had kept before this intent's own
        self.untried_end = kept - 2
        self.kept = kept  # the pivots tried here that a child may still use
        self.kept_end = kept


@final
class BasisSearch:
    """The implications with at least `min_support` objects. Call `advance` until it is False."""

    def __init__(self, rows: Sequence[Collection[int]], width: int, min_support: int) -> None:
        counts = Counter(chain.from_iterable(rows))
        frequent = [attribute for attribute in range(width) if counts[attribute] >= min_support]
        self.attributes: Final = sorted(frequent, key=counts.__getitem__)
        self.min_support: Final[i64] = min_support
        self.words: Final[i64] = len(rows) // WORD + 1
        self.columns: Final = zeros(len(frequent) * self.words)
        self.rows = vec[i64]()
        self.row_starts = zeros(1)
        self._fill(rows, width)

        self.members: Final = zeros(len(frequent))  # the current set, in the order of adding
        self.size: i64 = 0
        self.is_member: Final = zeros(len(frequent))
        self.implications = vec[i64]()
        self.first_waiting: Final = vec[i64]([NONE] * len(frequent))
        # Extents, as the number and the bits of each word that is not empty.
        self.extents = zeros(2 * self.words)
        # Pivots, each with its blocker: an attribute of lower rank that it is known to bring.
        self.pivots = vec[i64]()
        self.branches: Final[list[Branch]] = []
        self.intent_count: i64 = 0
        self.unsupported_count: i64 = 0
        self.tries: i64 = 0
        if len(rows) >= min_support:
            self._start(len(rows))

    def advance(self, tries: i64) -> bool:
        """Try so many more pivots, and say whether any are left."""
        stop = self.tries + tries
        while self.branches and self.tries < stop:
            branch = self.branches[-1]
            if not self._find_child(branch):
                self.branches.pop()
        return len(self.branches) > 0

    def cell_count(self) -> int:
        return len(self.implications)

    def found(self) -> list[tuple[list[int], list[int], int]]:
        """Each premise, its conclusion and its support. With no support there is no conclusion."""
        cells = self.implications
        found: list[tuple[list[int], list[int], int]] = []
        at: i64 = 0
        while at < len(cells):
            premise = self._attributes_at(at + PREMISE, cells[at + PREMISE_END])
            conclusion = self._attributes_at(cells[at + PREMISE_END], cells[at + END])
            found.append((premise, conclusion, cells[at + SUPPORT]))
            at = cells[at + END]
        return found

    def _attributes_at(self, start: i64, stop: i64) -> list[int]:
        return [self.attributes[self.implications[at]] for at in range(start, stop)]

    def _fill(self, rows: Sequence[Collection[int]], width: int) -> None:
        """Rows are sorted, so that the objects of an extent lie in few words."""
        rank_of = [NONE] * width
        for rank, attribute in enumerate(self.attributes):
            rank_of[attribute] = rank
        ranked = [sorted([rank_of[a] for a in row if rank_of[a] != NONE]) for row in rows]
        ranked.sort()
        for obj in range(i64(len(ranked))):
            for rank in ranked[obj]:
                self.columns[rank * self.words + obj // WORD] |= 1 << (obj % WORD)
                self.rows = append(self.rows, rank)
            self.row_starts = append(self.row_starts, len(self.rows))

    def _start(self, objects: i64) -> None:
        for obj in range(objects):
            self.extents[2 * (obj // WORD)] = obj // WORD
            self.extents[2 * (obj // WORD) + 1] |= 1 << (obj % WORD)
        end = 2 * ((objects + WORD - 1) // WORD)
        if self._close(NONE, 0, end) == NONE:
            for rank in range(len(self.members) - 1, NONE - 1, -1):  # NONE is the top's own pivot
                self.pivots = extend(self.pivots, [rank, NONE])
            self._open(Branch(self.size, 0, end, 0, len(self.pivots)))

    def _open(self, branch: Branch) -> None:
        if len(self.extents) < 2 * branch.extent_end - branch.extent:
            self.extents = extend(self.extents, zeros(len(self.extents)))
        if len(self.pivots) < 2 * branch.kept - branch.untried:
            self.pivots = extend(self.pivots, zeros(len(self.pivots)))
        self.branches.append(branch)
        self.intent_count += 1

    def _find_child(self, branch: Branch) -> bool:
        """Try pivots, highest first, until one gives a canonical intent, and open its branch."""
        pivots, is_member = self.pivots, self.is_member
        while branch.untried < branch.untried_end:
            while self.size > branch.size:
                self.size -= 1
                is_member[self.members[self.size]] = 0
            pivot, blocker = pivots[branch.untried], pivots[branch.untried + 1]
            branch.untried += 2
            self.tries += 1
            if is_member[pivot]:
                continue
            end = branch.extent_end
            if blocker == NONE or is_member[blocker]:
                end = self._narrow(branch, pivot)
                blocker = self._try(pivot, branch.extent_end, end)
            if blocker != HOPELESS:
                pivots[branch.kept_end], pivots[branch.kept_end + 1] = pivot, blocker
                branch.kept_end += 2
            if blocker == NONE:
                self._open(Branch(self.size, branch.extent_end, end, branch.kept, branch.kept_end))
                return True
        return False

    def _narrow(self, branch: Branch, pivot: i64) -> i64:
        """Stack the objects of the branch that have the pivot, and return where they end."""
        extents, columns, column = self.extents, self.columns, pivot * self.words
        at, end, stop = branch.extent, branch.extent_end, branch.extent_end
        while at < stop:
            bits = extents[at + 1] & columns[column + extents[at]]
            extents[end], extents[end + 1] = extents[at], bits
            end += 2 * i64(bits != 0)
            at += 2
        return end

    def _try(self, pivot: i64, extent: i64, end: i64) -> i64:
        """Grow the set by the pivot into an intent. Returns its blocker, or NONE if canonical."""
        if self.min_support and self._support(extent, end) < self.min_support:
            return HOPELESS
        self._add(pivot)
        blocker = self._saturate(self.size - 1, pivot)
        return self._close(pivot, extent, end) if blocker == NONE else blocker

    def _saturate(self, unseen: i64, pivot: i64) -> i64:
        """Apply what waits at the members from `unseen` on. Stops at a blocker and returns it."""
        cells, first_waiting, is_member = self.implications, self.first_waiting, self.is_member
        while unseen < self.size:
            attribute = self.members[unseen]
            unseen += 1
            previous: i64 = NONE
            implication = first_waiting[attribute]
            while implication != NONE:
                following = cells[implication + NEXT]
                at, end = implication + PREMISE, cells[implication + PREMISE_END]
                while at < end and is_member[cells[at]]:
                    at += 1
                if at < end:  # it moves to the lowest rank lacking, which is added least often
                    if previous == NONE:
                        first_waiting[attribute] = following
                    else:
                        cells[previous + NEXT] = following
                    cells[implication + NEXT] = first_waiting[cells[at]]
                    first_waiting[cells[at]] = implication
                elif (blocker := self._apply(implication, pivot)) != NONE:
                    return blocker
                else:
                    previous = implication
                implication = following
        return NONE

    def _apply(self, implication: i64, pivot: i64) -> i64:
        cells = self.implications
        if not cells[implication + SUPPORT]:
            return HOPELESS
        for at in range(cells[implication + PREMISE_END], cells[implication + END]):
            if not self.is_member[cells[at]]:
                if cells[at] < pivot:
                    return cells[at]
                self._add(cells[at])
        return NONE

    def _close(self, pivot: i64, extent: i64, end: i64) -> i64:
        """Add what the objects share. If that is anything, the set was a pseudo-intent."""
        size = self.size
        if extent == end:
            if size < len(self.members):
                self._record(pivot, size, 0)
                self.unsupported_count += 1
            return HOPELESS
        extents, columns, rows, is_member = self.extents, self.columns, self.rows, self.is_member
        first = extents[extent] * WORD + lowest_bit(extents[extent + 1])
        for cell in range(self.row_starts[first], self.row_starts[first + 1]):
            if not is_member[rows[cell]]:
                at, column = end - 2, rows[cell] * self.words  # the last are least like the first
                while at >= extent and not extents[at + 1] & ~columns[column + extents[at]]:
                    at -= 2
                if at < extent:
                    self._add(rows[cell])
        if self.size == size:
            return NONE
        self._record(pivot, size, self._support(extent, end))
        if self.members[size] < pivot:
            return self.members[size]
        return self._saturate(size, pivot)  # which only moves on what waits at the new members

    def _record(self, pivot: i64, size: i64, support: i64) -> None:
        """The first `size` members imply the rest. It waits at the pivot, which goes first."""
        start = len(self.implications)
        cells = extend(self.implications, zeros(PREMISE + self.size))
        cells[start + SUPPORT] = support
        cells[start + PREMISE_END] = start + PREMISE + size
        cells[start + END] = len(cells)
        for i in range(self.size):  # an insertion sort of the premise
            at = start + PREMISE + i
            while i < size and at > start + PREMISE and cells[at - 1] > self.members[i]:
                cells[at] = cells[at - 1]
                at -= 1
            cells[at] = self.members[i]
        if pivot != NONE:
            cells[start + NEXT] = self.first_waiting[pivot]
            self.first_waiting[pivot] = start
        self.implications = cells

    def _add(self, attribute: i64) -> None:
        self.members[self.size] = attribute
        self.is_member[attribute] = 1
        self.size += 1

    def _support(self, extent: i64, end: i64) -> i64:
        support: i64 = 0
        for at in range(extent + 1, end, 2):
            support += bit_count(self.extents[at])
        return support
