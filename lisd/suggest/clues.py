"""A newcomer's description so far: its tags and field values, and the documents sharing them."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from pyroaring import BitMap

from lisd.query.language.syntax import Value
from lisd.suggest.corpus import MOST_OF_A_FIELD, Corpus, spread
from lisd.suggest.kinds import Kind
from lisd.suggest.neighbourhood import Neighbourhood

USUAL_TRUST = 0.35  # of a tag, and of a field before its values have been seen to recur

_MOST_CLUES = 32
_PROBES = 24
_PRIOR_PROBES = 2  # as how many probes the usual trust counts


class Clue(NamedTuple):
    condition: Value
    documents: BitMap
    trust: float  # how far such an attribute decides a document's labels, from 0 to 1
    field: str = ""  # as documents name it; empty for a tag


def clues_of(around: Neighbourhood) -> list[Clue]:
    """Those that other documents share, with the usual trust. Automatic tags are none."""
    corpus, newcomer = around.corpus, around.newcomer
    tags = corpus.snapshot.facts.entailment().closure(newcomer.tags)
    clues = [Clue(*corpus.tagged(tag), USUAL_TRUST) for tag in tags[:MOST_OF_A_FIELD]]
    for name, values in corpus.shareable(newcomer.values).items():
        for condition, _ in values.values():
            clues.append(Clue(condition, corpus.evaluator.documents(condition), USUAL_TRUST, name))
    return [clue for clue in clues if around.others(clue.documents)][:_MOST_CLUES]


def trusted(corpus: Corpus, kind: Kind, clue: Clue) -> Clue:
    """With the trust that its field has earned for this kind of label."""
    if not (clue.field and clue.documents.intersect(kind.examples)):
        return clue

    def sharing(document: int) -> BitMap:
        first = next(iter(corpus.values(document).get(clue.field, {}).values()), None)
        return corpus.evaluator.documents(first.condition) if first else BitMap()

    def measure() -> float:
        having = corpus.evaluator.fields.documents_having(clue.field)
        return trust(kind.examples & having, sharing, kind.labels_of)

    return clue._replace(trust=corpus.snapshot.cached(("trust", kind.name, clue.field), measure))


def trust(
    examples: BitMap,
    sharing: Callable[[int], BitMap],
    labels_of: Callable[[int], Iterable[Hashable]],
) -> float:
    """Cohen's kappa between the labels of two examples that have the same value of a field.

    It is near 1 for the sender of an invoice, and near 0 for the hour of a mail. So a single
    document from the same sender can be telling, while three from the same hour are not.
    `sharing` gives the documents with an example's value.
    """

    def agreement(one: int, other: int) -> float:
        ours, theirs = set(labels_of(one)), set(labels_of(other))
        return len(ours & theirs) / max(len(ours | theirs), 1)

    probes = spread(examples, _PROBES)
    strangers = probes[len(probes) // 2 :] + probes[: len(probes) // 2]
    gained, possible = USUAL_TRUST * _PRIOR_PROBES, float(_PRIOR_PROBES)
    chance = sum(map(agreement, probes, strangers)) / max(len(probes), 1)
    for probe in probes:
        if peers := (sharing(probe) & examples) - BitMap([probe]):
            gained += agreement(probe, peers[len(peers) // 2]) - chance
            possible += 1 - chance
    return max(gained / possible, 0.0)
