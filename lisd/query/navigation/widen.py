# mypyc: compile
"""The ways up from a query, and the concepts next to it."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import Final

from pyroaring import BitMap

from lisd.query.language.syntax import Group, Node, Value, Words, all_of, conditions, to_text
from lisd.query.locate import locate
from lisd.query.navigation.concepts import Concepts, Intent
from lisd.query.navigation.refine import folder_condition
from lisd.query.results import Way
from lisd.query.search.evaluate import Evaluator
from lisd.store.attributes import term_attribute

MOST_BROADER: Final = 8
MOST_NEARBY: Final = 5
_MOST_VARIED: Final = 12  # conditions; trying each of a very long query's would take quadratic time
_MOST_COVERS: Final = 6


def broader(evaluator: Evaluator, node: Node, hits: BitMap) -> list[Way]:
    """Queries with strictly more hits, the closest first, each with different ones."""
    found: list[tuple[BitMap, Node]] = []
    for candidate in (*_loosened(evaluator, node), *_upper_covers(evaluator, node)):
        documents = evaluator.documents(candidate)
        if hits < documents and not any(documents == other for other, _ in found):
            found.append((documents, candidate))
    if not found and len(hits) < len(evaluator.snapshot.everything):
        found.append((evaluator.snapshot.everything, all_of([])))
    found.sort(key=lambda way: len(way[0]))
    return [Way(to_text(query), len(documents)) for documents, query in found[:MOST_BROADER]]


def _loosened(evaluator: Evaluator, node: Node) -> Iterator[Node]:
    """The query with one condition dropped, or replaced by a weaker one."""
    parts = conditions(node)
    for index, part in enumerate(parts[:_MOST_VARIED]):
        before, after = parts[:index], parts[index + 1 :]
        yield all_of(before + after)
        for weaker in _weaker(evaluator, part):
            yield all_of([*before, *weaker, *after])


def _weaker(evaluator: Evaluator, node: Node) -> Iterator[list[Node]]:
    match node:
        case Words(field, words, "exact" | "stem" as match) if field or match == "exact":
            yield [Words("", (word,), "stem", word) for word in dict.fromkeys(words)]
        case Value("about", value) if terms := evaluator.terms.about(value):
            word = evaluator.snapshot.vocabulary.label(evaluator.snapshot.vocabulary.term(terms))
            yield [Words("", (word,), "stem", word)]
        case Value("tag", tag):
            for above in evaluator.snapshot.facts.entailment().above(tag):
                yield [Value("tag", above)]
        case Value("in", folder) if parent := os.path.dirname(folder.rstrip("/")):
            yield [Value("in", parent)]
        case Value("path", path) if entry := locate(evaluator.snapshot.files, path):
            yield [folder_condition(evaluator, os.fsdecode(os.path.dirname(entry.path)))]
        case Value("date", date) if "-" in date and ".." not in date:
            yield [Value("date", date.rpartition("-")[0])]


def _upper_covers(evaluator: Evaluator, node: Node) -> Iterator[Node]:
    """The query with its `about:` and `tag:` conditions moved one step up the lattice."""
    attributes, others = [], []
    for part in conditions(node):
        attribute = evaluator.terms.attribute(part) if isinstance(part, Value) else None
        if attribute is None:
            others.append(part)
        else:
            attributes.append(attribute)
    concepts = Concepts(evaluator)
    if attributes and (concept := concepts.concept(attributes)):
        for cover in sorted(concept[1], key=len, reverse=True)[:_MOST_COVERS]:
            yield all_of(others + concepts.conditions(cover))


def query_attributes(evaluator: Evaluator, node: Node) -> list[int]:
    """Where a query stands in the lattice: a plain word counts as its key term."""
    attributes: list[int | None] = []
    for part in conditions(node):
        if isinstance(part, Value):
            attributes.append(evaluator.terms.attribute(part))
        elif not isinstance(part, Group) and part.match != "prefix":
            terms = map(evaluator.terms.about, part.words)
            attributes += [term_attribute(term) for term in terms if term]
    return [attribute for attribute in dict.fromkeys(attributes) if attribute is not None]


def nearby(
    evaluator: Evaluator, attributes: list[int], topics: list[int], hits: BitMap
) -> list[Way]:
    """Neighbouring concepts that are not simply broader than the query."""
    concepts = Concepts(evaluator)
    ways: dict[str, Way] = {}
    seen: set[Intent] = set()
    for intent in _neighbours(concepts, attributes[:_MOST_VARIED], topics):
        if intent in seen:
            continue
        seen.add(intent)
        query = all_of(concepts.conditions(intent))
        documents = evaluator.documents(query)
        if documents and not hits <= documents:
            text = to_text(query)
            ways[text] = Way(text, len(documents))
        if len(ways) == MOST_NEARBY:
            break
    return list(ways.values())


def _neighbours(concepts: Concepts, attributes: list[int], topics: list[int]) -> Iterator[Intent]:
    """The query's concept, those above it, and the other parents of its main subconcepts."""
    reachable: list[int] = []
    for attribute in attributes:
        if concepts.size([*reachable, attribute]):
            reachable.append(attribute)
    if not reachable or not (concept := concepts.concept(reachable)):
        return
    intent, covers = concept
    yield intent
    yield from islice(filter(None, covers), 2)
    for topic in topics:
        if topic not in intent and (below := concepts.concept([*intent, topic])):
            for cover in below[1]:
                if topic in cover and any(attribute not in cover for attribute in intent):
                    yield cover
                    break
