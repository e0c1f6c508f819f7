"""Evidence is a query. Its numbers come from running that very text, so a user gets the same."""

from collections.abc import Sequence

from lisd.query.language.syntax import Value, sought, to_text
from lisd.query.locate import address
from lisd.suggest.concepts import Attribute
from lisd.suggest.kinds import Kind
from lisd.suggest.neighbourhood import Neighbourhood
from lisd.suggest.ranking import Case
from lisd.suggest.results import Evidence

_MOST_EXAMPLES = 3
_NEARLY_AS_STRONG = 0.75


def explain(around: Neighbourhood, kind: Kind, case: Case) -> list[Evidence]:
    """The strongest concept, and another on other attributes if one is nearly as strong."""
    attribute, concepts = case.label.attribute, case.concepts
    found: list[Evidence] = []
    used: set[Attribute] = set()
    for concept in concepts:
        if len(found) == 2 or (found and concept.worth < _NEARLY_AS_STRONG * concepts[0].worth):
            break
        if used.isdisjoint(concept.intent):
            shared = [_condition(around, each) for each in concept.intent]
            if (evidence := count(around, attribute, shared, kind)).having:
                found.append(evidence)
                used.update(concept.intent)
    return found


def _condition(around: Neighbourhood, attribute: Attribute) -> str:
    if isinstance(attribute, Value):
        return to_text(attribute)
    vocabulary = around.corpus.snapshot.vocabulary
    return vocabulary.label(vocabulary.term(attribute))


def count(
    around: Neighbourhood, attribute: Value, shared: Sequence[str], kind: Kind | None = None
) -> Evidence:
    """The query leaves out the newcomer and automatic tags, where either would count."""
    snapshot, evaluator = around.corpus.snapshot, around.corpus.evaluator
    node = evaluator.parse(" ".join(shared))
    sharing = around.others(evaluator.documents(node))
    among, scope = kind.scope(sharing) if kind else ("all", [])
    conditions = [*shared, *scope]
    hits = evaluator.documents(evaluator.parse(" ".join(conditions)))
    own = around.newcomer.document
    if own is not None and own in hits:
        conditions.append("-" + to_text(Value("path", address(snapshot.documents[own]))))
    named = [attribute, *sought(node)]
    tags = [each.value for each in named if isinstance(each, Value) and each.field == "tag"]
    automatic = (snapshot.columns.get(("automatic tag", tag)) for tag in tags)
    if any(map(around.others(hits).intersect, automatic)):
        conditions.append("-is:automatic")
    query = " ".join(conditions) or "()"
    hits = evaluator.documents(evaluator.parse(query))
    having = hits & evaluator.documents(attribute)
    examples = around.nearest(having, _MOST_EXAMPLES) or having[:_MOST_EXAMPLES]
    names = tuple(address(snapshot.documents[document]) for document in examples)
    return Evidence(query, len(hits), len(having), among, tuple(shared), names)
