# mypyc: compile
"""The concepts next to a query's: they share some of its hits, and have others."""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from pyroaring import BitMap

from lisd.query.language.syntax import Group, Node, Value, all_of, conditions, to_text
from lisd.query.navigation.concepts import Concepts, Intent
from lisd.query.results import Way
from lisd.query.search.evaluate import Evaluator
from lisd.store.attributes import term_attribute

MOST_NEARBY: Final = 5
_MOST_ATTRIBUTES: Final = 12  # of a long query


def nearby(
    evaluator: Evaluator, node: Node, hits: BitMap, leads: list[int], said: set[Node]
) -> list[Way]:
    """`leads` are topics of some hits. A concept needs a condition that is not `said` already."""
    concepts, own = Concepts(evaluator), _query_attributes(evaluator, node)[:_MOST_ATTRIBUTES]
    said = said | {evaluator.name(attribute) for attribute in own}
    ways: dict[str, Way] = {}
    seen: set[Intent] = set()
    for intent in _neighbours(concepts, own, leads):
        if intent in seen:
            continue
        seen.add(intent)
        parts = concepts.conditions(intent)
        if said.issuperset(parts):
            continue
        query = all_of(parts)
        documents = evaluator.documents(query)
        if not (hits <= documents or documents <= hits):
            text = to_text(query)
            ways[text] = Way(text, len(documents))
        if len(ways) == MOST_NEARBY:
            break
    return list(ways.values())


def _query_attributes(evaluator: Evaluator, node: Node) -> list[int]:
    """Where a query stands in the lattice: a plain word counts as its key term."""
    attributes: list[int | None] = []
    for part in conditions(node):
        if isinstance(part, Value):
            attributes.append(evaluator.terms.attribute(part))
        elif not isinstance(part, Group) and part.match in ("stem", "exact"):
            terms = map(evaluator.terms.about, part.words)
            attributes += [term_attribute(term) for term in terms if term]
    return [attribute for attribute in dict.fromkeys(attributes) if attribute is not None]


def _neighbours(concepts: Concepts, attributes: list[int], leads: list[int]) -> Iterator[Intent]:
    """Those above the query's concept, and the other parents of some of its subconcepts."""
    reachable: list[int] = []
    for attribute in attributes:
        if concepts.size([*reachable, attribute]):
            reachable.append(attribute)
    if not reachable or not (concept := concepts.concept(reachable)):
        return
    intent, covers = concept
    yield from islice(filter(None, covers), 2)
    for topic in leads:
        if topic not in intent and (below := concepts.concept([*intent, topic])):
            for cover in below[1]:
                if topic in cover and any(attribute not in cover for attribute in intent):
                    yield cover
                    break
