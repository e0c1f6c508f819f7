"""Groups of copies, as `lisd duplicates` lists them."""

from dataclasses import dataclass

from pyroaring import BitMap

from lisd.query.duplicates.copies import Copies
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
