"""Ferré's expected features (Theorem 1 of INRIA RR-4569), over the stored descriptions."""

from collections.abc import Iterator

from lisd.ingest.describing.describe import Describer
from lisd.query.language.syntax import to_text
from lisd.store.attributes import is_tag
from lisd.store.lattice_writer import induced
from lisd.suggest.concepts import strength
from lisd.suggest.evidence import count
from lisd.suggest.kinds import TagKind
from lisd.suggest.neighbourhood import Neighbourhood
from lisd.suggest.results import KindName, Suggestion

_MOST_EXPLANATIONS = 2


def expected_features(around: Neighbourhood, kinds: tuple[KindName, ...]) -> Iterator[Suggestion]:
    """Ranked by support, as in the paper. A score here only restates the support."""
    corpus, newcomer = around.corpus, around.newcomer
    name, tags = corpus.evaluator.name, TagKind(corpus, newcomer)
    features = induced(corpus.snapshot.lattice, _description(around), newcomer.document)
    ranked = sorted(features, key=lambda attribute: (-features[attribute][0].support, attribute))
    for kind in kinds:
        for attribute in ranked:
            if kind != ("tag" if is_tag(attribute) else "topic"):
                continue
            value, inductions = name(attribute), features[attribute]
            if kind == "tag" and not tags.is_open(value.value):
                continue
            evidence = tuple(
                count(around, value, sorted(to_text(name(a)) for a in induction.explanation))
                for induction in inductions[:_MOST_EXPLANATIONS]
            )
            score = round(strength(inductions[0].support, inductions[0].support), 3)
            yield Suggestion(to_text(value), score, kind, value.value, evidence)


def _description(around: Neighbourhood) -> list[int]:
    """The stored one, else what the newcomer would get."""
    snapshot, newcomer = around.corpus.snapshot, around.newcomer
    describer = Describer(snapshot)
    if (content := newcomer.content) is None:
        assert newcomer.document is not None
        stored = snapshot.lattice.description(newcomer.document)
        return list(stored) or describer.key_terms(newcomer.document).own()
    key_terms = describer.key_terms_of_text(
        content.text, content.title, content.outline, newcomer.language
    )
    tags = snapshot.facts.entailment().closure(newcomer.tags)
    attributes = map(snapshot.tag_attributes.attribute, tags)
    return key_terms + [a for a in attributes if a is not None]
