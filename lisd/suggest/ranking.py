# mypyc: compile
"""Weigh the attributes that a document's neighbours have, and measure the case for each."""

from math import log
from typing import Final, NamedTuple

from pyroaring import BitMap

from lisd.store.chunks import Postings
from lisd.suggest.concepts import Association, strongest
from lisd.suggest.corpus import Corpus
from lisd.suggest.fit import Fit
from lisd.suggest.kinds import Kind, Label
from lisd.suggest.nearness import Nearness, telling_terms
from lisd.suggest.newcomer import Newcomer

_MOST_POSTINGS: Final = 300_000
_VOTERS: Final = 30
_REASONS: Final = 6
_NEAR_COPY: Final = 0.9  # a cosine
_FAINT: Final = 0.01  # added to a cosine or a share before taking its logarithm


class Case(NamedTuple):
    """Everything that speaks for and against one label."""

    label: Label
    signals: list[float]  # what `lisd.suggest.calibration` turns into a probability
    concepts: list[Association]  # never empty
    by_copy: float  # its share of the mix if a near copy of the newcomer has it, else zero


class Neighbourhood:
    def __init__(self, corpus: Corpus, newcomer: Newcomer) -> None:
        self.corpus = corpus
        self.newcomer = newcomer
        self.terms = frozenset(newcomer.profile.terms)
        self._nearness: Nearness | None = None  # a small library needs none

    def _measured(self) -> Nearness:
        corpus, walked = self.corpus, 0
        overlaps: list[tuple[Postings, float]] = []
        own = int(self.newcomer.tally is None)
        telling = telling_terms(self.newcomer.profile, corpus.frequency, corpus.size, own)
        for term, weight in telling.items():
            if not overlaps or walked + corpus.frequency[term] <= _MOST_POSTINGS:
                walked += corpus.frequency[term]
                overlaps.append((corpus.postings(term), weight))
        return Nearness(overlaps, corpus.snapshot.lengths)

    def nearest(self, documents: BitMap, most: int) -> list[int]:
        """Those that share most with the newcomer, the nearest first."""
        self._nearness = self._nearness or self._measured()
        return self._nearness.nearest(documents.to_array().tobytes(), most)

    def others(self, documents: BitMap) -> BitMap:
        """A document is never its own evidence."""
        own = self.newcomer.document
        return documents if own is None else documents - BitMap([own])

    def cases(self, kind: Kind) -> list[Case]:
        examples = self.others(kind.examples)
        if not examples or not self.terms:
            return []
        trial = _Trial(self, examples, self._sample(examples, kind.near, kind.near + kind.far))
        return trial.cases(kind)

    def _sample(self, examples: BitMap, near: int, size: int) -> BitMap:
        """The nearest examples and an even spread of the rest."""
        if len(examples) <= size:
            return examples
        sample = BitMap(self.nearest(examples, near))
        far, count = size - near, len(examples)
        sample.update([examples[count * number // far] for number in range(far)])
        return sample


class _Trial:
    """One fit of the newcomer to a sample of one kind's examples."""

    def __init__(self, around: Neighbourhood, examples: BitMap, sample: BitMap) -> None:
        corpus = around.corpus
        self._around = around
        self._examples = examples
        self._sample = sample
        self._position = {document: position for position, document in enumerate(sample)}
        profiles = corpus.profiles(sample)
        self._fit = Fit(around.newcomer.profile, profiles, corpus.frequency, corpus.size)
        self._extents: dict[int, BitMap] = {}

    def cases(self, kind: Kind) -> list[Case]:
        fit = self._fit
        votes = {self._sample[position]: fit.mix[position] for position in fit.leading(_VOTERS)}
        labels = kind.candidates(votes)
        members = [[self._position[d] for d in label.documents & self._sample] for label in labels]
        whole = fit.share(list(range(len(self._sample))))
        overall = [whole, log(fit.explained() + _FAINT), *fit.novelty()]
        cases = []
        for label, own in zip(labels, members, strict=True):
            if not label.is_open:
                continue
            rival = fit.rival(own, members)
            case = self._case(label, own, rival, overall)
            if case.concepts:
                cases.append(case)
        return cases

    def _case(self, label: Label, members: list[int], rival: float, overall: list[float]) -> Case:
        fit, around = self._fit, self._around
        having = label.documents & self._examples
        reasons = fit.reasons(members, _REASONS)
        concepts = strongest({term: self._extent(term) for term in reasons}, having)
        share, likeness = fit.share(members), fit.likeness(members)
        signals = [
            share,
            log(max(share, 0) + _FAINT),
            rival,  # the most that another label gets from examples without this one
            log(max(rival, 0) + _FAINT),
            *overall,
            fit.consistency(members),
            *(log(cosine + _FAINT) for cosine in likeness),
            1 / max(len(having), 1),
            float(len(having) == 1),
            len(having) / len(self._examples),
            float(len(having) == len(self._examples)),
            log(min(len(self._examples), 4000)),
            log(min(len(around.terms), 500)),
            concepts[0].worth if concepts else 0.0,
            *self._naming(label, having),
        ]
        return Case(label, signals, concepts, share if likeness.nearest > _NEAR_COPY else 0.0)

    def _naming(self, label: Label, having: BitMap) -> tuple[float, float]:
        """What it means that the newcomer uses the label's own name, and that it does not."""
        around, attribute = self._around, label.attribute
        is_named = attribute.field != "about"  # a suggested topic is never mentioned
        name = around.corpus.name(attribute.value, around.newcomer.language) if is_named else []
        if not name:
            return 0.0, 0.0
        named = BitMap.intersection(*map(self._extent, name))
        both = named.intersection_cardinality(having)
        if around.terms.issuperset(name):
            return (both + 0.5) / (len(named) + 1), 0.0
        return 0.0, both / (len(having) + 1)

    def _extent(self, term: int) -> BitMap:
        if term not in self._extents:
            self._extents[term] = self._around.corpus.having(term) & self._examples
        return self._extents[term]
