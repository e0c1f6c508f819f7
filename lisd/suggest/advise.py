"""Choose the suggestions for one newcomer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from lisd.model.errors import UsageError
from lisd.query.language.syntax import to_text
from lisd.suggest.calibration import probability
from lisd.suggest.clues import tag_clues
from lisd.suggest.corpus import Corpus
from lisd.suggest.evidence import explain
from lisd.suggest.kinds import KIND_TYPES
from lisd.suggest.newcomer import Newcomer
from lisd.suggest.ranking import Neighbourhood
from lisd.suggest.results import KINDS, WORTH_ACCEPTING, KindName, Suggestion

_MOST_TOPICS = 3


@dataclass(frozen=True, slots=True)
class Wanted:
    """Which suggestions to give."""

    kinds: tuple[KindName, ...] = KINDS
    min_score: float | None = None  # zero gives the whole ranking
    limit: int | None = None  # for each document
    strict: bool = False  # the paper's expected features instead

    def __post_init__(self) -> None:
        if unknown := set(self.kinds) - set(KINDS):
            raise UsageError(f"a kind is one of {', '.join(KINDS)}, not {min(unknown)!r}")
        if not 0 <= self.threshold <= 1:
            raise UsageError(f"a score lies between 0 and 1, and {self.min_score} does not")
        if self.limit is not None and self.limit < 0:
            raise UsageError(f"a limit cannot be negative, and this is {self.limit}")
        if self.strict and self.kinds == ("folder",):
            raise UsageError("strict suggestions come from descriptions, which hold no folders")

    @property
    def threshold(self) -> float:
        """Without a `min_score`: all strict suggestions, or those that are worth accepting."""
        if self.min_score is not None:
            return self.min_score
        return 0.0 if self.strict else WORTH_ACCEPTING


def advise(corpus: Corpus, newcomer: Newcomer, wanted: Wanted) -> tuple[Suggestion, ...]:
    around = Neighbourhood(corpus, newcomer)
    if wanted.strict:
        from lisd.suggest.strict import expected_features  # it loads the lattice's kernel

        features = expected_features(around, wanted.kinds)
        found: Iterator[Suggestion] = (s for s in features if s.score >= wanted.threshold)
    else:
        found = chain.from_iterable(_ranked(around, k, wanted.threshold) for k in wanted.kinds)
    return tuple(islice(found, wanted.limit))


def _ranked(around: Neighbourhood, name: KindName, min_score: float) -> Iterator[Suggestion]:
    """Unless the whole ranking is wanted, leave out what another suggestion entails."""
    kind = KIND_TYPES[name](around.corpus, around.newcomer)
    clues = [] if name == "topic" else tag_clues(around.corpus, around.newcomer)
    scored = [(probability(name, case), case) for case in around.cases(kind, clues)]
    chosen = [(score, case) for score, case in scored if score >= min_score]
    ranking = []
    for score, case in chosen:
        premises = [s for s, c in chosen if c is not case and kind.entails(c.label, case.label)]
        if not (min_score and premises):
            ranking.append((max([score, *premises]), case))  # `a` is at least as likely as `a/b`
    ranking.sort(key=lambda pair: -pair[0])
    for score, case in ranking[: _MOST_TOPICS if min_score and name == "topic" else None]:
        attribute = case.label.attribute
        if evidence := tuple(explain(around, kind, case)):
            text, folder = to_text(attribute), case.label.folder
            yield Suggestion(text, round(score, 3), name, attribute.value, evidence, folder)
