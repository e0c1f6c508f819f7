"""Field values as labels: which fields a newcomer might lack, and the examples of each."""

from collections.abc import Mapping

from pyroaring import BitMap

from lisd.model.tags import is_below
from lisd.model.values import FORMAT_FIELDS
from lisd.query.language.syntax import to_text
from lisd.suggest.clues import Clue
from lisd.suggest.corpus import Corpus, spread
from lisd.suggest.kinds import Label, TagKind, elected
from lisd.suggest.neighbourhood import Neighbourhood
from lisd.suggest.results import Among

_MOST_FIELDS = 6  # each costs a fit
_VOTERS = 20


def lacking_fields(around: Neighbourhood, clues: list[Clue]) -> list[str]:
    """Those that the documents near the newcomer, or with its clues, most often have."""
    corpus, newcomer = around.corpus, around.newcomer
    filled = around.others(corpus.snapshot.cached("filled", lambda: _filled(corpus)))
    if not filled:
        return []
    votes = dict.fromkeys(around.nearest(filled, _VOTERS), 1 / _VOTERS)
    for clue in clues:
        voters = spread(clue.documents & filled, _VOTERS // 4)
        votes |= {voter: votes.get(voter, 0) + clue.trust / len(voters) for voter in voters}
    closed = {*FORMAT_FIELDS, *(value.name for value in newcomer.values)}
    names = elected(votes, lambda voter: [n for n in corpus.values(voter) if n not in closed])
    return names[:_MOST_FIELDS]


def _filled(corpus: Corpus) -> BitMap:
    """The documents with a field that people fill in, as they do not a mail's sender or size."""
    fields = corpus.evaluator.fields
    names = [name for name in fields.own_keys() if name not in FORMAT_FIELDS]
    return BitMap().union(*map(fields.documents_having, names))


class FieldKind:
    """One field. A document without it is no evidence against a value."""

    near, far = TagKind.near, TagKind.far

    def __init__(self, around: Neighbourhood, name: str) -> None:
        self._around = around
        self._field = name
        self._evaluator = around.corpus.evaluator
        self.name = f"field {name}"
        self.examples = self._evaluator.fields.documents_having(name)

    def labels_of(self, document: int) -> list[str]:
        return list(self._around.corpus.values(document).get(self._field, ()))

    def candidates(self, votes: Mapping[int, float]) -> list[Label]:
        """A value of one document may be its serial number, unless the newcomer names it too."""
        around, labels = self._around, []
        values = {
            key: value
            for voter in votes
            for key, value in around.corpus.values(voter).get(self._field, {}).items()
        }
        for key in elected(votes, self.labels_of):
            condition, text = values[key]
            documents = self._evaluator.documents(condition)
            is_name = not any(map(str.isdigit, text)) and around.prominence(condition) > 0
            is_open = len(around.others(documents)) > 1 or is_name
            labels.append(Label(condition, documents, is_open, field=self._field, text=text))
        return labels

    def entails(self, premise: Label, conclusion: Label) -> bool:
        return is_below(premise.text, conclusion.text)

    def scope(self, hits: BitMap) -> tuple[Among, list[str]]:
        if hits.issubset(self.examples):
            return "all", []
        return "filled", [to_text(self._evaluator.fields.having(self._field))]
