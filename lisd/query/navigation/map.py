"""The subjects of the library or of a result, as an outline."""

from dataclasses import dataclass
from itertools import islice

from pyroaring import BitMap

from lisd.query.language.syntax import Node, Value, all_of, conditions, to_text
from lisd.query.search.evaluate import Evaluator
from lisd.store.columns import Column
from lisd.store.subjects import SUBJECT, restates
from lisd.store.typical import typical_attributes, without_echoes

_TERMS = (5, 3)  # for a subject on each level of the outline; the lower ones are many


@dataclass(frozen=True, slots=True)
class MappedSubject:
    name: str
    query: str  # it finds just the documents that are counted
    count: int
    terms: tuple[str, ...]  # key terms that set those documents apart, besides the name
    subjects: tuple["MappedSubject", ...]


@dataclass(frozen=True, slots=True)
class Map:
    count: int  # the hits, of which a few may have no subject
    subjects: tuple[MappedSubject, ...]  # the largest first


def map_of(evaluator: Evaluator, node: Node) -> Map:
    """If all hits are in one subject, the outline starts below that one."""
    hits = evaluator.documents(node)
    level = _level(evaluator, hits, "")
    while len(level) == 1 and len(level[0].documents) == len(hits):
        if not (below := _level(evaluator, hits, level[0].value)):
            break
        level = below
    # Any subject that the query names lies above those of the outline, which therefore imply it.
    others = [c for c in conditions(node) if not (isinstance(c, Value) and c.field == SUBJECT)]

    def mapped(column: Column, among: BitMap, depth: int) -> MappedSubject:
        path, documents = column
        below = _level(evaluator, documents, path) if depth + 1 < len(_TERMS) else []
        return MappedSubject(
            path.rpartition("/")[2],
            to_text(all_of([*others, Value(SUBJECT, path)])),
            len(documents),
            _terms(evaluator, column, among, _TERMS[depth]),
            tuple(mapped(inner, documents, depth + 1) for inner in below),
        )

    everything = evaluator.snapshot.everything
    return Map(len(hits), tuple(mapped(column, everything, 0) for column in level))


def _level(evaluator: Evaluator, hits: BitMap, parent: str) -> list[Column]:
    """The subjects just below a path, each with its share of the hits."""
    columns = evaluator.snapshot.columns.children(SUBJECT, parent)
    shares = [Column(path, hits & documents) for path, documents in columns]
    return sorted((s for s in shares if s.documents), key=lambda share: -len(share.documents))


def _terms(evaluator: Evaluator, subject: Column, among: BitMap, most: int) -> tuple[str, ...]:
    snapshot = evaluator.snapshot
    attributes = typical_attributes(snapshot, subject.documents, among, 2 * most + 1)
    labels = map(snapshot.key_terms.label, without_echoes(snapshot, attributes))
    news = (label for label in labels if not restates(label, subject.value))
    return tuple(islice(news, most))
