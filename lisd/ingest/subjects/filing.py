"""Putting documents into the stored subjects, and taking them out."""

import time
from collections.abc import Iterable, Iterator
from math import inf

from pyroaring import BitMap

from lisd.ingest.subjects.vectors import Centroids, Vector, Vectors
from lisd.store.columns import FREE_TERMS
from lisd.store.snapshot import Transaction
from lisd.store.subjects import CENTROID_TERMS, FILED, GROUPED, Centroid, Subject

_Siblings = tuple[list[Subject], Centroids]


def follow(transaction: Transaction, removed: list[int], added: Iterable[int]) -> None:
    """Keep the subjects in step with the documents. A removed one's id may have been used again."""
    columns = transaction.columns
    if removed:
        for facet in (GROUPED, FILED):
            columns.edit(facet).difference_update(BitMap(removed))
        _withdraw(transaction, BitMap(removed))
    if gone := columns.get(CENTROID_TERMS) & columns.get(FREE_TERMS):
        _forget_terms(transaction, gone)
    if _level(transaction, "")[0]:
        file(transaction, BitMap(added) - columns.get(FILED))


def file(transaction: Transaction, documents: BitMap, deadline: float = inf) -> None:
    """Put each document into its nearest subject on each level, until the deadline."""
    vectors, filed = Vectors(transaction), BitMap()
    joining: dict[Subject, list[int]] = {}
    for document in documents:
        for subject in _nearest(transaction, vectors.of(document)):
            joining.setdefault(subject, []).append(document)
        filed.add(document)
        if time.monotonic() > deadline:
            break
    _withdraw(transaction, filed)
    for subject, members in joining.items():
        transaction.columns.edit(subject.facet).update(members)
    transaction.columns.edit(FILED).update(filed)


def replace_subjects(
    transaction: Transaction, subjects: dict[Subject, tuple[Centroid, BitMap]]
) -> None:
    """Store these, each with its centroid and its documents, in place of all that are there."""
    columns = transaction.columns
    for subject in transaction.subjects:
        transaction.subjects.delete(subject)
        columns.edit(subject.facet).clear()
    columns.edit(CENTROID_TERMS).clear()
    for subject, (centroid, documents) in subjects.items():
        transaction.subjects.put(subject, centroid)
        columns.edit(subject.facet).update(documents)
        columns.edit(CENTROID_TERMS).update(centroid)
    _levels(transaction).clear()


def _nearest(transaction: Transaction, vector: Vector) -> Iterator[Subject]:
    subjects, centroids = _level(transaction, "")
    while subjects and (nearest := centroids.nearest(vector)) is not None:
        yield subjects[nearest]
        subjects, centroids = _level(transaction, subjects[nearest].path)


def _levels(transaction: Transaction) -> dict[str, _Siblings]:
    """By the path above them. They outlast the transaction, so any change must clear them."""
    return transaction.cached("subject levels", dict)


def _level(transaction: Transaction, parent: str) -> _Siblings:
    levels = _levels(transaction)
    if parent not in levels:
        subjects = transaction.subjects.below(parent)
        levels[parent] = subjects, Centroids([*map(transaction.subjects.centroid, subjects)])
    return levels[parent]


def _withdraw(transaction: Transaction, documents: BitMap, parent: str = "") -> None:
    for subject in transaction.subjects.below(parent):
        if transaction.columns.get(subject.facet).intersect(documents):
            transaction.columns.edit(subject.facet).difference_update(documents)
            _withdraw(transaction, documents, subject.path)


def _forget_terms(transaction: Transaction, terms: BitMap) -> None:
    """No document has them any more, and their ids will be given to other words."""
    for subject in transaction.subjects:
        centroid = transaction.subjects.centroid(subject)
        if gone := terms & BitMap(centroid):
            for term in gone:
                del centroid[term]
            transaction.subjects.put(subject, centroid)
    transaction.columns.edit(CENTROID_TERMS).difference_update(terms)
    _levels(transaction).clear()
