# mypyc: compile
"""Weigh the attributes that a document's neighbours have, and measure the case for each."""

from math import log
from typing import Final, NamedTuple

from pyroaring import BitMap

from lisd.query.language.syntax import Value
from lisd.suggest.clues import Clue
from lisd.suggest.completion import Completion, DescriptionSoFar
from lisd.suggest.concepts import Association, Attribute, strongest
from lisd.suggest.fit import Fit
from lisd.suggest.kinds import Kind, Label
from lisd.suggest.neighbourhood import Neighbourhood

_VOTERS: Final = 30
_REASONS: Final = 6
_NEAR_COPY: Final = 0.9  # a cosine
_MOSTLY: Final = 0.5
_FAR_LESS: Final = 1 / 3
_FAINT: Final = 0.01  # added to a cosine or a share before taking its logarithm


class Case(NamedTuple):
    """Everything that speaks for and against one label."""

    label: Label
    signals: list[float]  # what `lisd.suggest.calibration` turns into a probability
    concepts: list[Association]  # never empty
    by_copy: float  # its share of the mix if a near copy of the newcomer has it, else zero
    in_passing: bool  # it is mostly foreign, and far less like the members than they are alike
    completion: Completion | None  # if the newcomer has tags or field values that examples share


def cases(around: Neighbourhood, kind: Kind, clues: list[Clue]) -> list[Case]:
    examples = around.others(kind.examples)
    if not examples or not (around.terms or clues):
        return []
    return _Trial(around, examples, around.sample(examples, kind.near, kind.far), clues).cases(kind)


def _overlap(labels: list[list[int]]) -> float:
    """Zero if each example has only one of these labels, as with files in flat folders."""
    members = [member for label in labels for member in label]
    return 1 - len(set(members)) / len(members) if members else 0.0


class _Trial:
    """One fit of the newcomer to a sample of one kind's examples."""

    def __init__(
        self, around: Neighbourhood, examples: BitMap, sample: BitMap, clues: list[Clue]
    ) -> None:
        corpus = around.corpus
        self._around = around
        self._examples = examples
        self._sample = sample
        self._description = DescriptionSoFar(around, examples, clues)
        self._position = {document: position for position, document in enumerate(sample)}
        profiles = corpus.profiles(sample)
        self._fit = Fit(around.newcomer.profile, profiles, corpus.frequency, corpus.size)
        self._novelty = self._fit.novelty()
        self._foreign = self._novelty[0] - self._novelty[1]  # beyond what is usual for an example
        self._extents: dict[int, BitMap] = {}
        self._prominence: dict[Value, float] = {}  # of each candidate's name in the newcomer

    def cases(self, kind: Kind) -> list[Case]:
        fit = self._fit
        votes = {self._sample[position]: fit.mix[position] for position in fit.leading(_VOTERS)}
        labels = kind.candidates(votes)
        rivals = [self._members(label.documents) for label in labels]
        known = {label.attribute for label in labels}
        hinted = kind.candidates(self._description.votes())
        labels += [each for each in hinted if each.attribute not in known]
        for label in labels:
            self._prominence[label.attribute] = self._around.prominence(label.attribute)
        whole = fit.share(list(range(len(self._sample))))
        overall = [whole, log(fit.explained() + _FAINT), *self._novelty, _overlap(rivals)]
        cases = [self._case(label, labels, rivals, overall) for label in labels if label.is_open]
        return [case for case in cases if case.concepts]

    def _members(self, documents: BitMap) -> list[int]:
        return [self._position[document] for document in documents & self._sample]

    def _case(
        self, label: Label, labels: list[Label], rivals: list[list[int]], overall: list[float]
    ) -> Case:
        fit, around = self._fit, self._around
        having, members = label.documents & self._examples, self._members(label.documents)
        reasons: dict[Attribute, BitMap] = {
            term: self._extent(term) for term in fit.reasons(members, _REASONS)
        }
        concepts = strongest(reasons, having)
        worth = concepts[0].worth if concepts else 0.0
        share, likeness = fit.share(members), fit.likeness(members)
        rival, consistency = fit.rival(members, rivals), fit.consistency(members)
        signals = [
            share,
            log(max(share, 0) + _FAINT),
            rival,  # the most that another label gets from examples without this one
            log(max(rival, 0) + _FAINT),
            *overall,
            consistency,
            *(log(cosine + _FAINT) for cosine in likeness),
            1 / max(len(having), 1),
            float(len(having) == 1),
            len(having) / len(self._examples),
            float(len(having) == len(self._examples)),
            log(min(len(self._examples), 4000)),
            log(min(len(around.terms), 500)),
            worth,
            *self._naming(label, having),
            self._named_rival(label, labels),
        ]
        by_copy = share if likeness.nearest > _NEAR_COPY else 0.0
        in_passing = self._foreign > _MOSTLY and likeness.close < _FAR_LESS * likeness.cohesion
        completion = None
        if self._description.clues:
            words = [consistency, share, log(likeness.close + _FAINT), likeness.cohesion]
            completion = self._description.completion(having, reasons, worth, words, self._share)
            concepts = completion.concepts or concepts
        return Case(label, signals, concepts, by_copy, in_passing, completion)

    def _share(self, documents: BitMap) -> float:
        return self._fit.share(self._members(documents))

    def _naming(self, label: Label, having: BitMap) -> list[float]:
        """What it means that the newcomer uses the label's own name, and that it does not."""
        name, prominence = self._around.name(label.attribute), self._prominence[label.attribute]
        if not name:
            return [0.0, 0.0, 0.0]
        named = BitMap.intersection(*map(self._extent, name))
        both = named.intersection_cardinality(having)
        if prominence:
            return [(both + 0.5) / (len(named) + 1), 0.0, prominence]
        return [0.0, both / (len(having) + 1), 0.0]

    def _named_rival(self, label: Label, labels: list[Label]) -> float:
        """How prominently the newcomer names a label that never goes with this one."""
        apart = [other for other in labels if not other.documents.intersect(label.documents)]
        return max([self._prominence[other.attribute] for other in apart], default=0.0)

    def _extent(self, term: int) -> BitMap:
        if term not in self._extents:
            self._extents[term] = self._around.corpus.having(term) & self._examples
        return self._extents[term]
