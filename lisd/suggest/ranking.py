# mypyc: compile
"""Weigh the attributes that a document's neighbours have, and measure the case for each."""

from math import log
from typing import Final, NamedTuple

from pyroaring import BitMap

from lisd.store.chunks import Postings
from lisd.suggest.clues import Clue
from lisd.suggest.concepts import Association, Attribute, strongest
from lisd.suggest.corpus import Corpus, spread
from lisd.suggest.fit import Fit
from lisd.suggest.induction import Induction, inductions, logit
from lisd.suggest.kinds import Kind, Label
from lisd.suggest.nearness import Nearness, telling_terms
from lisd.suggest.newcomer import Newcomer

_MOST_POSTINGS: Final = 300_000
_VOTERS: Final = 30
_VOTERS_OF_A_CLUE: Final = 8
_REASONS: Final = 6
_NOTABLE_GAIN: Final = 0.1  # below this a clue is no evidence
_FULL_SAY: Final = 0.3  # a gain; below it the score fades into that of the words alone
_NEAR_COPY: Final = 0.9  # a cosine
_FAINT: Final = 0.01  # added to a cosine or a share before taking its logarithm


class Completion(NamedTuple):
    """What the newcomer's own tags and field values add to its words."""

    signals: list[float]
    say: float  # from 0, if they leave the label's rate as it is, to 1


class Case(NamedTuple):
    """Everything that speaks for and against one label."""

    label: Label
    signals: list[float]  # what `lisd.suggest.calibration` turns into a probability
    concepts: list[Association]  # never empty
    by_copy: float  # its share of the mix if a near copy of the newcomer has it, else zero
    completion: Completion | None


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

    def cases(self, kind: Kind, clues: list[Clue]) -> list[Case]:
        examples = self.others(kind.examples)
        clues = [clue for clue in clues if clue.documents.intersect(examples)]
        if not examples or not (self.terms or clues):
            return []
        sample = self._sample(examples, kind.near, kind.far)
        return _Trial(self, examples, sample, clues).cases(kind)

    def _sample(self, examples: BitMap, near: int, far: int) -> BitMap:
        """The nearest examples and an even spread of the rest."""
        if len(examples) <= near + far:
            return examples
        return BitMap(self.nearest(examples, near) + spread(examples, far))


class _Trial:
    """One fit of the newcomer to a sample of one kind's examples."""

    def __init__(
        self, around: Neighbourhood, examples: BitMap, sample: BitMap, clues: list[Clue]
    ) -> None:
        corpus = around.corpus
        self._around = around
        self._examples = examples
        self._sample = sample
        self._clues = clues
        self._position = {document: position for position, document in enumerate(sample)}
        profiles = corpus.profiles(sample)
        self._fit = Fit(around.newcomer.profile, profiles, corpus.frequency, corpus.size)
        self._extents: dict[int, BitMap] = {}

    def cases(self, kind: Kind) -> list[Case]:
        fit = self._fit
        votes = {self._sample[position]: fit.mix[position] for position in fit.leading(_VOTERS)}
        labels = kind.candidates(votes)
        rivals = [self._members(label.documents) for label in labels]
        known = {label.attribute for label in labels}
        labels += [each for each in kind.candidates(self._votes()) if each.attribute not in known]
        whole = fit.share(list(range(len(self._sample))))
        overall = [whole, log(fit.explained() + _FAINT), *fit.novelty()]
        cases = [self._case(label, rivals, overall) for label in labels if label.is_open]
        return [case for case in cases if case.concepts]

    def _members(self, documents: BitMap) -> list[int]:
        return [self._position[document] for document in documents & self._sample]

    def _votes(self) -> dict[int, float]:
        """Each clue has one vote, which a few of its examples share."""
        votes: dict[int, float] = {}
        for clue in self._clues:
            voters = spread(clue.documents & self._examples, _VOTERS_OF_A_CLUE)
            for voter in voters:
                votes[voter] = votes.get(voter, 0.0) + clue.trust / len(voters) + _FAINT
        return votes

    def _case(self, label: Label, rivals: list[list[int]], overall: list[float]) -> Case:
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
        ]
        by_copy = share if likeness.nearest > _NEAR_COPY else 0.0
        if not self._clues:
            return Case(label, signals, concepts, by_copy, None)
        found = sorted(inductions(self._clues, self._examples, having), key=lambda i: -i.chance)
        speaking = [each.clue for each in found if each.gain > _NOTABLE_GAIN]
        if speaking:  # clues come first, so that they win ties with words
            extents: dict[Attribute, BitMap] = {
                clue.condition: clue.documents & self._examples for clue in speaking
            }
            concepts = strongest(extents | reasons, having)
        sharper = max(concepts[0].worth - worth, 0.0) if concepts else 0.0
        words = [sharper, consistency, share, log(likeness.close + _FAINT), likeness.cohesion]
        return Case(label, signals, concepts, by_copy, self._completion(found[0], found[-1], words))

    def _completion(self, best: Induction, worst: Induction, words: list[float]) -> Completion:
        """From the clues that speak most for and against a label, and how telling words are."""
        gain, loss = max(best.gain, 0.0), max(-worst.gain, 0.0)
        documents = len(self._around.others(best.clue.documents))
        # A clue that the words lead one to expect adds little to them.
        expected = self._fit.share(self._members(best.clue.documents))
        # Whoever gave the tag had the chance to give the label too, which no field value shows.
        is_vetted = best.clue.condition.field == "tag" and best.support == documents
        signals = [
            logit(best.base),
            logit(best.chance),
            logit(worst.chance),
            gain,
            loss,
            gain * best.clue.trust,
            gain * is_vetted,
            (logit(best.chance) - logit(best.base)) * is_vetted,
            gain / best.support,
            gain * expected,
            # A rule that few of a clue's documents bear out may only show what got tagged first.
            gain * log(max(best.support / documents, _FAINT)),
            gain * documents / self._around.corpus.size,
            *words,
        ]
        return Completion(signals, min(max(gain, loss) / _FULL_SAY, 1.0))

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
