"""Complete the description so far, as in section 2.2 of Ferré's report (INRIA RR-4569).

The newcomer's clues bring candidates of their own, join its terms in associative concepts, and
give signals by which the calibration corrects what the words alone would say.
"""

from collections.abc import Callable, Mapping
from math import log
from typing import NamedTuple

from pyroaring import BitMap

from lisd.suggest.clues import Clue
from lisd.suggest.concepts import Association, Attribute, strongest
from lisd.suggest.corpus import spread
from lisd.suggest.induction import leanings, logit
from lisd.suggest.neighbourhood import Neighbourhood

_VOTERS = 8  # of each clue
_NOTABLE_GAIN = 0.1  # below this a clue is no evidence
_FULL_SAY = 0.3  # a gain; below it the score fades into that of the words alone
_DOUBTERS = 10  # so a tag that went with the newcomer's own 15 times of 15 reaches 60%
_FAINT = 0.01  # the least vote, and the least share whose logarithm is taken


class Completion(NamedTuple):
    signals: list[float]
    say: float  # from 0, if the clues leave the label's rate as it is, to 1
    floor: float  # the score that a rule without exception keeps, whatever the words say
    concepts: list[Association]  # over clues and terms; none if no clue speaks for the label


class DescriptionSoFar:
    def __init__(self, around: Neighbourhood, examples: BitMap, clues: list[Clue]) -> None:
        self._around = around
        self._examples = examples
        self.clues = [clue for clue in clues if clue.documents.intersect(examples)]

    def votes(self) -> dict[int, float]:
        """A clue's vote is its trust, which a few of its examples share."""
        votes: dict[int, float] = {}
        for clue in self.clues:
            voters = spread(clue.documents & self._examples, _VOTERS)
            for voter in voters:
                votes[voter] = votes.get(voter, 0.0) + clue.trust / len(voters) + _FAINT
        return votes

    def completion(
        self,
        having: BitMap,
        terms: Mapping[Attribute, BitMap],
        worth: float,
        words: list[float],
        share_of: Callable[[BitMap], float],
    ) -> Completion:
        """For the label that the examples in `having` have.

        `worth` is that of the best concept over `terms` alone, and `words` are signals of how
        well words tell the label. `share_of` gives some documents' share of the newcomer's mix.
        """
        found = sorted(leanings(self.clues, self._examples, having), key=lambda i: -i.chance)
        speaking: dict[Attribute, BitMap] = {
            each.clue.condition: each.clue.documents & self._examples
            for each in found
            if each.gain > _NOTABLE_GAIN
        }
        concepts = strongest({**speaking, **terms}, having) if speaking else []  # clues win ties
        best, worst = found[0], found[-1]
        gain, loss = max(best.gain, 0.0), max(-worst.gain, 0.0)
        documents = len(self._around.others(best.clue.documents))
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
            gain * share_of(best.clue.documents),  # a clue that the words predict adds little
            # A rule that few of a clue's documents bear out may only show what got tagged first.
            gain * log(max(best.support / documents, _FAINT)),
            gain * documents / self._around.corpus.size,
            max(concepts[0].worth - worth, 0.0) if concepts else 0.0,
            *words,
        ]
        is_rule = is_vetted and (best.clue.documents & self._examples).issubset(having)
        floor = is_rule * (1 - loss) * best.support / (best.support + _DOUBTERS)
        return Completion(signals, min(max(gain, loss) / _FULL_SAY, 1.0), floor, concepts)
