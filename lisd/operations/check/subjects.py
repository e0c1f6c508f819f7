"""The subjects. Which one a document is in is a judgement, but they must form a sound outline."""

from collections.abc import Iterator

from pyroaring import BitMap

from lisd.store.snapshot import Snapshot
from lisd.store.subjects import CENTROID_TERMS, FILED, GROUPED, SUBJECT


def check_subjects(snapshot: Snapshot) -> Iterator[str]:
    columns, subjects = snapshot.columns, list(snapshot.subjects)
    if not columns.get(FILED) | columns.get(GROUPED) <= snapshot.everything:
        yield "subjects: they count documents that do not exist"
    for path in {column.value for column in columns.all(SUBJECT)} - {s.path for s in subjects}:
        yield f"subjects: {path} has documents but no centroid"
    unclaimed = {"": snapshot.everything.copy()}  # by any subject below, for each path
    for subject in subjects:
        documents = columns.get(subject.facet)
        if subject.parent not in unclaimed:
            yield f"subjects: {subject.path} lies below a subject that does not exist"
        elif not documents <= unclaimed[subject.parent]:
            yield f"subjects: {subject.path} has documents of another, or that are not above it"
        else:
            unclaimed[subject.parent] -= documents
        unclaimed[subject.path] = documents.copy()
    terms = BitMap(term for subject in subjects for term in snapshot.subjects.centroid(subject))
    frequency = snapshot.term_frequency
    if terms != columns.get(CENTROID_TERMS) or not all(frequency[term] for term in terms):
        yield "subjects: their centroids have terms that are not listed, or that no document has"
