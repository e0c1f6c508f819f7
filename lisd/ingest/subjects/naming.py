"""What subjects are called. A name is a key term, and stays for as long as it fits."""

from collections.abc import Iterator, Sequence
from itertools import chain, count

from pyroaring import BitMap

from lisd.ingest.subjects.filing import replace_subjects
from lisd.store.snapshot import Snapshot, Transaction
from lisd.store.subjects import Subject, path_below, restates
from lisd.store.typical import typical_attributes
from lisd.text.words import fold, words

_CANDIDATES = 12
_FADED = 5  # a name goes once the best key term describes so many times as many of its documents
_NAMELESS = "other"  # for documents that have no key term left to be named for


def name_level(
    snapshot: Snapshot, parent: str, parts: Sequence[tuple[BitMap, Subject | None]], among: BitMap
) -> list[Subject]:
    """A subject for each set of documents, which comes with the subject that it was, if any.

    No two have one name, and none repeats the path above it. Earlier ones choose first.
    """
    taken: set[str] = set()
    candidates = [typical_attributes(snapshot, part, among, _CANDIDATES) for part, _ in parts]
    named: dict[int, Subject] = {}
    for number, (part, former) in enumerate(parts):
        if former is None or former.name in taken or restates(former.name, parent):
            continue
        if _is_current(snapshot, former) and _fits(snapshot, former, part, candidates[number]):
            named[number] = Subject(path_below(parent, former.name), former.attribute)
            taken.add(former.name)
    for number, attributes in enumerate(candidates):
        if number not in named:
            named[number] = _first_free(snapshot, parent, attributes, taken)
            taken.add(named[number].name)
    return [named[number] for number in range(len(parts))]


def outdated_names(snapshot: Snapshot) -> set[Subject]:
    """The subjects whose names are no longer a key term, or have a word that no document has."""
    return {subject for subject in snapshot.subjects if not _is_current(snapshot, subject)}


def renew_names(transaction: Transaction) -> None:
    """Give other names to the subjects with outdated ones, and change nothing else."""
    outdated = outdated_names(transaction)
    subjects, columns = transaction.subjects, transaction.columns

    def renamed(old_parent: str, parent: str, among: BitMap) -> Iterator[tuple[Subject, Subject]]:
        level = subjects.below(old_parent)
        taken = {old.name for old in level}
        for old in level:
            documents = columns.get(old.facet)
            new = Subject(path_below(parent, old.name), old.attribute)
            if old in outdated:
                attributes = typical_attributes(transaction, documents, among, _CANDIDATES)
                new = _first_free(transaction, parent, attributes, taken)
                taken.add(new.name)
            yield old, new
            yield from renamed(old.path, new.path, documents)

    if outdated:
        pairs = renamed("", "", transaction.everything)
        contents = {
            new: (subjects.centroid(old), columns.get(old.facet).copy()) for old, new in pairs
        }
        replace_subjects(transaction, contents)


def _first_free(snapshot: Snapshot, parent: str, attributes: list[int], taken: set[str]) -> Subject:
    for attribute in attributes:
        label = snapshot.key_terms.label(attribute)
        if label not in taken and not restates(label, parent):
            return Subject(path_below(parent, label), attribute)
    spares = chain([_NAMELESS], (f"{_NAMELESS} {number}" for number in count(2)))
    return Subject(path_below(parent, next(name for name in spares if name not in taken)), None)


def _fits(snapshot: Snapshot, former: Subject, documents: BitMap, candidates: list[int]) -> bool:
    if former.attribute is None or not candidates:
        return False
    own, best = (len(documents & snapshot.about(a)) for a in (former.attribute, candidates[0]))
    return own * _FADED > best


def _is_current(snapshot: Snapshot, subject: Subject) -> bool:
    if subject.attribute is None:
        return True
    in_use = all(snapshot.vocabulary.spelled(fold(word)) for word in words(subject.name))
    return in_use and bool(snapshot.about(subject.attribute))
