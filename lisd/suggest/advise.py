"""Choose the suggestions for one newcomer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from lisd.model.errors import UsageError
from lisd.query.language.syntax import to_text
from lisd.suggest.calibration import probability
from lisd.suggest.clues import Clue, clues_of, trusted
from lisd.suggest.corpus import Corpus
from lisd.suggest.evidence import explain
from lisd.suggest.field_kind import FieldKind, lacking_fields
from lisd.suggest.kinds import FolderKind, Kind, Label, TagKind, TopicKind
from lisd.suggest.neighbourhood import Neighbourhood
from lisd.suggest.newcomer import Newcomer
from lisd.suggest.ranking import Case, cases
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
        if self.strict and self.kinds and not {"tag", "topic"} & set(self.kinds):
            raise UsageError(
                "strict suggestions come from descriptions, which hold only tags and topics"
            )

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
        clues = clues_of(around)
        found = (s for name in wanted.kinds for s in _ranked(around, name, clues, wanted.threshold))
    return tuple(islice(found, wanted.limit))


def _ranked(
    around: Neighbourhood, name: KindName, clues: list[Clue], min_score: float
) -> Iterator[Suggestion]:
    ranking = [
        (score, kind, case)
        for kind in _kinds(around, name, clues)
        for score, case in _scored(around, kind, [] if name == "topic" else clues, min_score)
    ]
    ranking.sort(key=lambda each: -each[0])
    for score, kind, case in ranking[: _MOST_TOPICS if min_score and name == "topic" else None]:
        label = case.label
        if evidence := tuple(explain(around, kind, case)):
            attribute, value = to_text(label.attribute), label.text or label.attribute.value
            yield Suggestion(
                attribute, round(score, 3), name, value, evidence, label.folder, label.field
            )


def _kinds(around: Neighbourhood, name: KindName, clues: list[Clue]) -> list[Kind]:
    """Each field is a kind of its own, since each has its own examples."""
    if name == "field":
        return [FieldKind(around, field) for field in lacking_fields(around, clues)]
    make = TagKind if name == "tag" else FolderKind if name == "folder" else TopicKind
    return [make(around.corpus, around.newcomer)]


def _scored(
    around: Neighbourhood, kind: Kind, clues: list[Clue], min_score: float
) -> Iterator[tuple[float, Case]]:
    """Unless the whole ranking is wanted, leave out what another entails or rules out."""
    found = cases(around, kind, [trusted(around.corpus, kind, clue) for clue in clues])
    scored = [(probability(kind.name, case), case) for case in found]
    chosen = [(score, case) for score, case in scored if score >= min_score]
    for score, case in chosen:
        premises = [s for s, c in chosen if c is not case and kind.entails(c.label, case.label)]
        is_beaten = any(s > score and _exclude(c.label, case.label) for s, c in chosen)
        if not (min_score and (premises or is_beaten)):
            yield max([score, *premises]), case  # `a` is at least as likely as `a/b`


def _exclude(one: Label, other: Label) -> bool:
    """Two values of a field that no document has together, as `draft` and `final`."""
    return bool(one.field) and not one.documents.intersect(other.documents)
