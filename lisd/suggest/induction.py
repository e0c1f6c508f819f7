"""What a newcomer's tags and field values say about a label, whatever its words say.

Ferré induces a label that every document of an associative concept has. Here the concept's
documents give a chance instead, since one document proves little and real rules have exceptions.
"""

from math import exp, lgamma, log
from typing import NamedTuple

from pyroaring import BitMap

from lisd.suggest.clues import Clue

# A clue may decide a label, lean towards it, or have nothing to do with it. In each case the
# label's rate among the clue's documents is drawn from a beta distribution around its overall
# rate, and these say as how many documents that overall rate counts.
_CONCENTRATIONS = 0.2, 3.0, 300.0
_OPEN_MIND = 0.02  # added to the prior of each case, so that enough documents outweigh any trust


class Leaning(NamedTuple):
    clue: Clue
    support: int  # the examples that have the clue
    base: float  # the label's rate among all examples
    chance: float  # and its likely rate among those with the clue

    @property
    def gain(self) -> float:
        """The part of the way from the base rate to certainty: 1 for the label, -1 against."""
        return (self.chance - self.base) / (1 - self.base if self.chance > self.base else self.base)


def leanings(clues: list[Clue], examples: BitMap, having: BitMap) -> list[Leaning]:
    """Each clue must have some examples. `having` are the examples with the label."""
    base = (len(having) + 0.5) / (len(examples) + 1)
    found = []
    for clue in clues:
        support = clue.documents.intersection_cardinality(examples)
        agreeing = clue.documents.intersection_cardinality(having)
        found.append(Leaning(clue, support, base, chance(agreeing, support, base, clue.trust)))
    return found


def chance(having: int, documents: int, base: float, trust: float) -> float:
    """That one more document has the label: the posterior mean over the three cases."""
    priors = trust**2, 2 * trust * (1 - trust), (1 - trust) ** 2
    logs, means = [], []
    for prior, weight in zip(priors, _CONCENTRATIONS, strict=True):
        yes, no = weight * base, weight * (1 - base)
        likelihood = _log_beta(yes + having, no + documents - having) - _log_beta(yes, no)
        logs.append(log(prior + _OPEN_MIND) + likelihood)
        means.append((yes + having) / (weight + documents))
    odds = [exp(value - max(logs)) for value in logs]
    return sum(odd * mean for odd, mean in zip(odds, means, strict=True)) / sum(odds)


def logit(probability: float) -> float:
    """Bounded, as an input of the calibration must be."""
    return log((probability + 0.001) / (1.001 - probability))


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
