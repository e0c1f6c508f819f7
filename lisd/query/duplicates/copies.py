"""Groups of copies. A copy of a copy belongs to the group, so a chain of versions is one group."""

from pyroaring import BitMap

from lisd.query.duplicates.lookalikes import Lookalikes
from lisd.query.duplicates.wordings import Wordings
from lisd.store.snapshot import Snapshot


class Copies:
    """What it finds is kept until the store changes. The bitmaps are shared: change none."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._lookalikes = Lookalikes(snapshot)
        self._wordings = Wordings(snapshot)
        self._groups: dict[int, BitMap] = snapshot.cached("copies", dict)  # by each member
        self._explored = snapshot.cached("explored for copies", BitMap)

    def group_of(self, document: int) -> BitMap:
        """It, with its copies and other versions."""
        if document not in self._explored:
            self._explore(document)
        return self._groups.get(document) or BitMap([document])

    def groups(self, documents: BitMap) -> list[BitMap]:
        """The whole groups of two or more to which any of these belong."""
        for document in documents - self._explored:
            if document not in self._explored:
                self._explore(document)
        found = [group for member, group in self._groups.copy().items() if member == group.min()]
        return [group for group in found if group.intersect(documents)]

    def _explore(self, document: int) -> None:
        group, unexplored = BitMap([document]), [document]
        while unexplored:
            member = unexplored.pop()
            for other in self._lookalikes.of(member, group):
                if other not in group and self._wordings.are_copies(member, other):
                    if other not in self._explored:
                        unexplored.append(other)
                    # It may be in a group already, since a candidate need not propose its proposer.
                    group.update(self._groups.get(other, [other]))
        if len(group) > 1:
            self._groups |= dict.fromkeys(group, group)
        self._explored |= group


def duplicated(snapshot: Snapshot) -> BitMap:
    """The documents that have a copy or another version."""
    return BitMap.union(BitMap(), *Copies(snapshot).groups(snapshot.everything))
