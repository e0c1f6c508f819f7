"""Evidence is a query. Its numbers come from running that very text, so a user gets the same."""

from collections.abc import Sequence

from lisd.query.language.parse import parse
from lisd.query.language.syntax import Value, to_text
from lisd.query.locate import address
from lisd.suggest.kinds import Kind
from lisd.suggest.ranking import Case, Neighbourhood
from lisd.suggest.results import Evidence

_MOST_EXAMPLES = 3
_NEARLY_AS_STRONG = 0.75


def explain(around: Neighbourhood, kind: Kind, case: Case) -> list[Evidence]:
    """The strongest concept, and another on different words if one is nearly as strong."""
    vocabulary = around.corpus.snapshot.vocabulary
    attribute, concepts = case.label.attribute, case.concepts
    found: list[Evidence] = []
    used: set[int] = set()
    for concept in concepts:
        if len(found) == 2 or (found and concept.worth < _NEARLY_AS_STRONG * concepts[0].worth):
            break
        if used.isdisjoint(concept.terms):
            words = [vocabulary.label(vocabulary.term(term)) for term in concept.terms]
            if (evidence := count(around, attribute, words, kind)).having:
                found.append(evidence)
                used.update(concept.terms)
    return found


def count(
    around: Neighbourhood, attribute: Value, shared: Sequence[str], kind: Kind | None = None
) -> Evidence:
    """The query leaves out the newcomer and automatic tags, where either would count."""
    snapshot, evaluator = around.corpus.snapshot, around.corpus.evaluator
    sharing = around.others(evaluator.documents(parse(" ".join(shared))))
    among, scope = kind.scope(sharing) if kind else ("all", [])
    conditions = [*shared, *scope]
    hits = evaluator.documents(parse(" ".join(conditions)))
    own = around.newcomer.document
    if own is not None and own in hits:
        conditions.append("-" + to_text(Value("path", address(snapshot.documents[own]))))
    if attribute.field == "tag" and around.others(hits).intersect(
        snapshot.columns.get(("automatic tag", attribute.value))
    ):
        conditions.append("-is:automatic")
    query = " ".join(conditions) or "()"
    hits = evaluator.documents(parse(query))
    having = hits & evaluator.documents(attribute)
    examples = around.nearest(having, _MOST_EXAMPLES) or having[:_MOST_EXAMPLES]
    names = tuple(address(snapshot.documents[document]) for document in examples)
    return Evidence(query, len(hits), len(having), among, tuple(shared), names)
