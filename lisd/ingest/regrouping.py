"""When the library is grouped afresh, and how the new subjects replace the old."""

from collections.abc import Iterator
from functools import partial

from pyroaring import BitMap

from lisd.ingest.progress import Progress, quiet
from lisd.ingest.subjects.filing import file, replace_subjects
from lisd.ingest.subjects.naming import name_level, outdated_names, renew_names
from lisd.ingest.subjects.outline import NewSubject, Outliner
from lisd.ingest.writer import Writer, write
from lisd.store.columns import PENDING
from lisd.store.snapshot import Snapshot, Version
from lisd.store.store import Store
from lisd.store.subjects import FILED, GROUPED, GROUPED_COUNT, Centroid, Subject

# The library is regrouped when one document in so many has come or gone. Until then, documents on
# a new subject are filed under the old ones, so this bounds the share that is filed badly.
_TURNOVER = 8


def tend(store: Store, progress: Progress = quiet) -> None:
    """Do all that the subjects need."""
    while tend_some(store, progress):
        pass


def tend_some(store: Store, progress: Progress = quiet) -> bool:
    """Do the next thing that the subjects need, in one short transaction. False if there is none.

    Nothing is done while documents wait for their descriptions, from which seeds and names come.
    """
    with store.read() as snapshot:
        if snapshot.columns.get(PENDING):
            return False
        total, filed = len(snapshot.everything), len(snapshot.columns.get(FILED))
        if _needs_regrouping(snapshot):
            outliner = Outliner(snapshot, lambda: progress("Grouping", 0, total))
            found, sample = outliner.subjects(), outliner.sample
            work = partial(_adopt, found=found, sample=sample, version=snapshot.version)
        elif filed < total:
            progress("Grouping", filed, total)
            work = partial(_file_some)
        elif outdated_names(snapshot):
            work = partial(lambda writer: renew_names(writer.transaction))
        else:
            return False
    write(store, work)
    return True


def _needs_regrouping(snapshot: Snapshot) -> bool:
    count, stayed = len(snapshot.everything), len(snapshot.columns.get(GROUPED))
    most = max(count, snapshot.meta[GROUPED_COUNT])
    return (most - stayed) * _TURNOVER >= most > 0


def _file_some(writer: Writer) -> None:
    transaction = writer.transaction
    file(transaction, transaction.everything - transaction.columns.get(FILED), writer.deadline)


def _adopt(
    writer: Writer, found: list[NewSubject], sample: BitMap, version: Version | None
) -> None:
    """Documents outside the sample stay in any subject that lives on, until they are refiled."""
    transaction = writer.transaction
    if not (version and transaction.version and version.database == transaction.version.database):
        return  # a rebuild has given all terms and documents other ids
    columns, everything = transaction.columns, transaction.everything

    def named(
        level: list[NewSubject], parent: str, among: BitMap, inside: BitMap
    ) -> Iterator[tuple[Subject, tuple[Centroid, BitMap]]]:
        parts = [(new.documents & everything, new.former) for new in level]
        subjects = name_level(transaction, parent, parts, among)
        for subject, new, (members, former) in zip(subjects, level, parts, strict=True):
            staying = (columns.get(former.facet) & inside) - sample if former else BitMap()
            yield subject, (new.centroid, members | staying)
            yield from named(new.below, subject.path, members, staying)

    replace_subjects(transaction, dict(named(found, "", sample, everything)))
    # After another's write, an id of the sample may be a new document's: then all are filed again.
    is_unchanged = version == transaction.version
    for facet, documents in ((GROUPED, everything), (FILED, sample if is_unchanged else BitMap())):
        columns.edit(facet).clear()
        columns.edit(facet).update(documents)
    transaction.meta[GROUPED_COUNT] = len(everything)
