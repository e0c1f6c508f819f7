"""Tags, folders and topics as labels: their examples, and which may be suggested."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple, Protocol, TypeVar

from pyroaring import BitMap

from lisd.model.tags import is_below
from lisd.query.fields.standing import ruled
from lisd.query.fields.taxonomy import folder_condition
from lisd.query.language.syntax import Value, to_text
from lisd.store.attributes import attribute_term
from lisd.store.columns import TAGGED, Column
from lisd.store.events import MANUAL
from lisd.suggest.corpus import Corpus
from lisd.suggest.newcomer import Newcomer
from lisd.suggest.results import Among

T = TypeVar("T")

_FEWEST_CANDIDATES = 8
_MOST_CANDIDATES = 32
_PROMISING = 0.3  # a vote that makes a candidate whatever its rank
_MOST_NAMED = 8
_WAITING_ROOMS = ("inbox", "downloads", "desktop", "unsorted", "unfiled")


class Label(NamedTuple):
    attribute: Value
    documents: BitMap
    is_open: bool = True  # else it is weighed as a rival, but not suggested
    folder: str = ""  # the whole path, if it is one
    field: str = ""  # if it is a field's value, that field as documents name it
    text: str = ""  # and that value as they write it


class Kind(Protocol):
    name: str
    examples: BitMap  # the documents that count for and against its labels
    near: int  # how many of the nearest examples a fit takes
    far: int  # and how many others, which show what is ordinary

    def labels_of(self, document: int) -> Iterable[Hashable]:
        """An example's labels, in a form that serves to compare and count them."""

    def candidates(self, votes: Mapping[int, float]) -> list[Label]:
        """The labels most worth weighing, given some examples and the weight of each."""

    def entails(self, premise: Label, conclusion: Label) -> bool:
        """Whether suggesting one label makes another needless."""

    def scope(self, hits: BitMap) -> tuple[Among, list[str]]:
        """Conditions that narrow a query with these hits to the examples."""


def _union(columns: list[Column]) -> BitMap:
    return BitMap().union(*(column.documents for column in columns))


def elected(votes: Mapping[int, float], labels_of: Callable[[int], Iterable[T]]) -> list[T]:
    """The labels that these documents' votes put first."""
    totals: dict[T, float] = {}
    for document, vote in votes.items():
        for label in labels_of(document):
            totals[label] = totals.get(label, 0.0) + vote
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)[:_MOST_CANDIDATES]
    rest = ranked[_FEWEST_CANDIDATES:]
    return ranked[:_FEWEST_CANDIDATES] + [label for label in rest if totals[label] > _PROMISING]


class TagKind:
    """Only the user's own tags are evidence, and only documents that have one are examples."""

    name = "tag"
    near, far = 100, 200

    def __init__(self, corpus: Corpus, newcomer: Newcomer) -> None:
        self._corpus = corpus
        self._snapshot = snapshot = corpus.snapshot
        self._entailment = snapshot.facts.entailment()
        self._manual = [tag for (tag,) in snapshot.facts.of(MANUAL)]
        own = self._entailment.closure(newcomer.tags + newcomer.automatic)
        self._own = {tag.casefold() for tag in own}
        self._rejected = newcomer.rejected
        self._document = newcomer.document
        self.examples = snapshot.cached("tag examples", self._examples)

    def _examples(self) -> BitMap:
        """A document that has only `todo` says as little against a tag as an untagged one."""
        columns = self._snapshot.columns
        doubtful = BitMap().union(*(columns.get(("tag", tag)) for tag in self._manual))
        return columns.get(TAGGED) - BitMap(d for d in doubtful if not self.labels_of(d))

    def labels_of(self, document: int) -> list[str]:
        given = [t for t in self._snapshot.documents[document].user_tags if not self._is_manual(t)]
        return [tag.casefold() for tag in self._entailment.closure(given)]

    def _is_manual(self, tag: str) -> bool:
        return any(is_below(tag, manual) for manual in self._manual)

    def is_open(self, tag: str) -> bool:
        if tag.casefold() in self._own or self._is_manual(tag):
            return False
        if self._document is not None and self._document in ruled(self._corpus.evaluator, tag):
            return False
        return not any(self._entailment.entails(tag, rejected) for rejected in self._rejected)

    def candidates(self, votes: Mapping[int, float]) -> list[Label]:
        tags = elected(votes, self.labels_of)
        return [Label(*self._corpus.tagged(tag), self.is_open(tag)) for tag in tags]

    def entails(self, premise: Label, conclusion: Label) -> bool:
        return self._entailment.entails(premise.attribute.value, conclusion.attribute.value)

    def scope(self, hits: BitMap) -> tuple[Among, list[str]]:
        return "tagged", ["is:tagged"]


class FolderKind:
    """Documents that have not been filed yet are no evidence against a folder."""

    name = "folder"
    near, far = 100, 200

    def __init__(self, corpus: Corpus, newcomer: Newcomer) -> None:
        self._corpus = corpus
        self._own = newcomer.document
        self._roots = corpus.snapshot.facts.folder_names()
        self.examples = corpus.snapshot.cached("folder examples", self._examples)

    def _places(self) -> tuple[list[Column], list[Column]]:
        """The top-level folders where documents are filed, and those where they wait."""
        columns = self._corpus.snapshot.columns
        below = [c for root in self._roots for c in columns.children("in", root.rstrip("/"))]
        roots = [columns.column(("in", root)) for root in self._roots if len(self._roots) > 1]
        waiting = [c for c in below + roots if os.path.basename(c.value).lower() in _WAITING_ROOMS]
        return [column for column in roots or below if column not in waiting], waiting

    def _examples(self) -> BitMap:
        filed, waiting = self._places()
        return _union(filed) - _union(waiting)

    def scope(self, hits: BitMap) -> tuple[Among, list[str]]:
        """No condition means "filed", so name the folders, if that takes only a few."""
        if not (unfiled := hits - self.examples):
            return "all", []
        filed, waiting = self._places()
        conditions = [f"-{self._name(c)}" for c in waiting if c.documents.intersect(unfiled)]
        if unfiled - _union(waiting):
            if not 1 < len(filed) <= _MOST_NAMED:
                return "all", []
            conditions.append(f"({' OR '.join(map(self._name, filed))})")
        return "filed", conditions

    def _name(self, folder: Column) -> str:
        return to_text(folder_condition(self._corpus.evaluator, folder.value))

    def labels_of(self, document: int) -> Iterable[str]:
        """The deepest first."""
        folder = os.path.dirname(os.fsdecode(self._corpus.snapshot.documents[document].path))
        while folder not in self._roots and folder != "/":
            yield folder
            folder = os.path.dirname(folder)
        if len(self._roots) > 1:
            yield folder

    def candidates(self, votes: Mapping[int, float]) -> list[Label]:
        corpus, labels = self._corpus, []
        for folder in elected(votes, self.labels_of):
            documents = corpus.snapshot.columns.get(("in", folder))
            attribute = folder_condition(corpus.evaluator, folder)
            is_open = self._own is None or self._own not in documents
            labels.append(Label(attribute, documents, is_open, folder))
        return labels

    def entails(self, premise: Label, conclusion: Label) -> bool:
        deeper = len(premise.attribute.value) > len(conclusion.attribute.value)
        within = premise.documents.issubset(conclusion.documents)
        return within and (deeper or len(premise.documents) < len(conclusion.documents))


class TopicKind:
    """Key terms of several other documents that the newcomer does not mention."""

    name = "topic"
    near, far = 40, 40

    def __init__(self, corpus: Corpus, newcomer: Newcomer) -> None:
        self._corpus = corpus
        self._mentioned = set(newcomer.profile.terms)
        self.examples = corpus.snapshot.cached("topic examples", corpus.snapshot.lattice.described)

    def labels_of(self, document: int) -> list[int]:
        """A description that waits to be renewed may name a term that no document has now."""
        description = self._corpus.snapshot.topics_of(document)
        terms = ((attribute, attribute_term(attribute)) for attribute in description)
        frequency = self._corpus.frequency
        return [a for a, term in terms if term and term not in self._mentioned and frequency[term]]

    def candidates(self, votes: Mapping[int, float]) -> list[Label]:
        evaluator = self._corpus.evaluator
        columns = {a: evaluator.snapshot.about(a) for a in elected(votes, self.labels_of)}
        return [Label(evaluator.name(a), column, len(column) > 1) for a, column in columns.items()]

    def entails(self, premise: Label, conclusion: Label) -> bool:
        return False

    def scope(self, hits: BitMap) -> tuple[Among, list[str]]:
        return "all", []
