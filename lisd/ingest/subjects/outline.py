"""Finding subjects in a sample of the library.

The lattice's best-supported concepts are the seeds. Each draws in the documents that are like its
own, and then the likest are merged until a few are left. A large one is divided in the same way.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import sqrt

from pyroaring import BitMap

from lisd.ingest.subjects.clusters import NOWHERE, Clusters, Matrix
from lisd.ingest.subjects.vectors import Vectors
from lisd.store.snapshot import Snapshot
from lisd.store.subjects import GROUPED, Centroid, Subject

SAMPLE = 6000  # documents; it bounds the time and the memory of a regrouping

# A merge is made anyway if it lowers the average cosine by less than this. On the corpora of
# benchmarks/subjects.py, that leaves about as many subjects as a person would tell apart. A library
# that is larger than the sample deserves more.
_CHEAP_MERGE = 0.0037
_SEEDS_PER_SUBJECT = 2.5
_RESEEDING = 6  # seeds are so many times smaller beside stored subjects, which mostly then last
_SETTLED_WEIGHT = 0.3  # in a seed's support, for a document that has been through a regrouping
_SEEDINGS = 3  # at most; seeds are sought again among the documents that were like no cluster,
_STRAYS = 50  # if that is one document in so many
_SEED_PASSES = 3
_FINAL_PASSES = 6
_SMALLEST_PART = 4  # sampled documents in a subject below another
_HEIR_SHARE = 1 / 3  # a subject lives on in the cluster with most of its documents, if so many
_FEWEST_SAMPLED = 10  # documents, among which subjects are looked for


@dataclass(frozen=True, slots=True)
class _Level:
    smallest: int  # documents in what is divided
    fewest: int  # parts
    most: int
    terms: int  # in a stored centroid


_LEVELS = (_Level(0, 5, 25, 1500), _Level(40, 2, 10, 600), _Level(200, 2, 10, 600))


@dataclass(frozen=True, slots=True)
class NewSubject:
    """A subject that is not yet named or stored."""

    documents: BitMap  # of the sample
    centroid: Centroid
    former: Subject | None  # the stored subject that it succeeds
    below: list["NewSubject"]


class Outliner:
    def __init__(self, snapshot: Snapshot, report: Callable[[], None]) -> None:
        """`report` is called now and then, to show that the work goes on."""
        everything = snapshot.everything
        self._snapshot = snapshot
        self._report = report
        self._order = random.Random(0).sample(list(everything), min(SAMPLE, len(everything)))
        self.sample = BitMap(self._order)
        self._scale = len(everything) / max(len(self.sample), 1)
        vectors = Vectors(snapshot)
        self._vectors = {document: vectors.of(document) for document in self.sample}
        self._descriptions = {document: snapshot.topics_of(document) for document in self.sample}

    def subjects(self) -> list[NewSubject]:
        return self._divide(self._order, 0, self._snapshot.subjects.below())

    def _divide(self, documents: list[int], depth: int, formers: list[Subject]) -> list[NewSubject]:
        size = len(documents) * self._scale
        if depth == len(_LEVELS) or size < _LEVELS[depth].smallest:
            return []
        if len(documents) < _FEWEST_SAMPLED:
            return []
        self._report()
        level = _LEVELS[depth]
        most = max(level.fewest, min(level.most, round(sqrt(len(documents)))))
        inside = BitMap(documents)
        former_documents = {old: self._snapshot.columns.get(old.facet) & inside for old in formers}
        clusters = self._seeded(documents, list(former_documents.values()), most)
        clusters = clusters.merged(level.fewest, most, _CHEAP_MERGE / sqrt(self._scale))
        clusters.refine(_FINAL_PASSES)
        parts: dict[int, list[int]] = defaultdict(list)
        for document, label in zip(documents, clusters.labels, strict=True):
            if label != NOWHERE:
                parts[label].append(document)
        if depth:
            parts = {label: part for label, part in parts.items() if len(part) >= _SMALLEST_PART}
            if len(parts) < 2:
                return []
        found = []
        heirs = _heirs(dict(zip(documents, clusters.labels, strict=True)), former_documents)
        for label, part in parts.items():
            members, former = BitMap(part), heirs.get(label)
            below = self._snapshot.subjects.below(former.path) if former else []
            inner = self._divide(part, depth + 1, below)
            found.append(NewSubject(members, clusters.centroid(label, level.terms), former, inner))
        return sorted(found, key=lambda new: -len(new.documents))

    def _seeded(self, documents: list[int], formers: list[BitMap], most: int) -> Clusters:
        """Many small clusters. The subjects so far are among them."""
        matrix = Matrix([self._vectors[document] for document in documents])
        known = {document: label for label, had in enumerate(formers) for document in had}
        wanted, largest = round(_SEEDS_PER_SUBJECT * most), max(2, len(documents) // most)
        if known:
            largest = max(2, largest // _RESEEDING)
        settled = BitMap(known) & self._snapshot.columns.get(GROUPED)
        labels, among = [known.get(document, NOWHERE) for document in documents], documents
        for _ in range(_SEEDINGS):
            seeds = enumerate(islice(self._seeds(among, settled, largest), wanted), max(labels) + 1)
            known = {document: label for label, seed in seeds for document in seed}
            clusters = Clusters(matrix, [*map(known.get, documents, labels)])
            clusters.refine(_SEED_PASSES)
            labels = clusters.labels
            among = [documents[row] for row, label in enumerate(labels) if label == NOWHERE]
            if len(among) * _STRAYS < len(documents):
                break
        return clusters

    def _seeds(self, documents: list[int], settled: BitMap, largest: int) -> Iterator[list[int]]:
        """Disjoint parts of the key terms' extents. The most unsettled documents come first."""
        extents: dict[int, list[int]] = defaultdict(list)
        for document in sorted(documents, key=settled.__contains__):
            for attribute in self._descriptions[document]:
                extents[attribute].append(document)

        def support(extent: list[int]) -> float:
            old = settled.intersection_cardinality(BitMap(extent)) if settled else 0
            return len(extent) - old + old * _SETTLED_WEIGHT

        taken: set[int] = set()
        for extent in sorted(
            (e for e in extents.values() if len(e) > 1), key=support, reverse=True
        ):
            free = [document for document in extent if document not in taken]
            if len(free) >= max(2, min(len(extent) / 2, largest)):
                taken.update(free[:largest])
                yield free[:largest]


def _heirs(labels: dict[int, int], formers: dict[Subject, BitMap]) -> dict[int, Subject]:
    """By label, the subject that a cluster succeeds. Of several, the one that gave it most."""
    claims = []
    for old, had in formers.items():
        for label, kept in Counter(labels[document] for document in had).most_common(1):
            if kept >= _HEIR_SHARE * len(had):
                claims.append((kept, label, old))
    return {label: old for _, label, old in sorted(claims)}
