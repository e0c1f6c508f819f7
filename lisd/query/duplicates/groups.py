"""Groups of copies. A copy of a copy belongs to the group, so a chain of versions is one group."""

from dataclasses import dataclass

from pyroaring import BitMap

from lisd.query.duplicates.lookalikes import Lookalikes
from lisd.query.duplicates.wordings import Wordings
from lisd.query.locate import address
from lisd.store.documents import Document
from lisd.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class IdenticalFiles:
    date: str
    paths: tuple[str, ...]  # of files with the very same bytes, the newest first


@dataclass(frozen=True, slots=True)
class DuplicateGroup:
    paths: tuple[str, ...]  # those of all its versions
    identical: bool  # there is only one version
    versions: tuple[IdenticalFiles, ...]  # the newest first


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


def duplicates(snapshot: Snapshot, hits: BitMap) -> list[DuplicateGroup]:
    """The whole groups to which any hit belongs. The one with the newest document is first."""
    groups = [_newest_first(snapshot, group) for group in Copies(snapshot).groups(hits)]
    groups.sort(key=lambda records: address(records[0]))
    groups.sort(key=lambda records: _age(snapshot, records[0]), reverse=True)
    return [_described(records) for records in groups]


def _newest_first(snapshot: Snapshot, group: BitMap) -> list[Document]:
    records = sorted((snapshot.documents[document] for document in group), key=address)
    return sorted(records, key=lambda record: _age(snapshot, record), reverse=True)


def _age(snapshot: Snapshot, record: Document) -> tuple[str, int]:
    """Its date and, for versions that state the same one, when its file was last changed."""
    entry = snapshot.files.get(record.path)
    return record.date, entry.stamp[2] if entry else 0


def _described(records: list[Document]) -> DuplicateGroup:
    by_content: dict[bytes, list[Document]] = {}
    for record in records:
        by_content.setdefault(record.digest, []).append(record)
    versions = tuple(
        IdenticalFiles(same[0].date.replace("/", "-"), tuple(map(address, same)))
        for same in by_content.values()
    )
    paths = tuple(path for version in versions for path in version.paths)
    return DuplicateGroup(paths, len(versions) == 1, versions)
