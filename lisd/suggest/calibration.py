"""From the signals of a case to the probability that it is right.

The numbers in data/calibration.json know no word and no tag, only how far such signals can be
trusted. benchmarks/fit_calibration.py writes them; run it after any change to the signals.
"""

import json
import os
from functools import cache

from lisd.suggest.induction import logit
from lisd.suggest.network import Network
from lisd.suggest.ranking import Case

FILE = os.path.join(os.path.dirname(__file__), "data", "calibration.json")

_SUREST = 0.999
_EVEN_ODDS = 0.5
_SURE_OF_A_COPY = 0.75


@cache
def _networks() -> dict[str, Network]:
    with open(FILE, encoding="utf-8") as file:
        return {name: Network(**numbers) for name, numbers in json.load(file).items()}


def by_words(case: Case) -> float:
    """The network is not trusted at the two extremes, which the fitted collections seldom reach."""
    chance = _networks()["labels"].probability(case.signals)
    if case.in_passing:
        return min(chance, _EVEN_ODDS)
    return max(chance, min(case.by_copy, _SURE_OF_A_COPY))


def probability(kind: str, case: Case) -> float:
    if kind != "topic":
        chance = by_words(case)
        if case.completion:
            signals, say, floor, _ = case.completion
            chance += say * (
                _networks()["completion"].probability([logit(chance), *signals]) - chance
            )
            chance = max(chance, floor)
        return min(chance, _SUREST)
    # A topic is one of thousands of terms, so a handful of documents may share it by chance.
    documents = len(case.label.documents)
    return min(
        _networks()["topics"].probability(case.signals), documents / (documents + 1), _SUREST
    )
