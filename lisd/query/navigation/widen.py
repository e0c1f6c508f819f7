# mypyc: compile
"""The ways up from a query."""

import os
from collections.abc import Iterable, Iterator
from typing import Final

from pyroaring import BitMap

from lisd.query.fields.taxonomy import folder_condition
from lisd.query.language.syntax import Node, Value, Words, all_of, conditions, to_text
from lisd.query.locate import locate
from lisd.query.navigation.concepts import Concepts
from lisd.query.navigation.restating import words_of
from lisd.query.results import Way
from lisd.query.search.evaluate import Evaluator

MOST_BROADER: Final = 8
_MOST_VARIED: Final = 12  # conditions; trying each of a very long query's would take quadratic time
_MOST_COVERS: Final = 6
_MOST_CLIMBED: Final = 8  # weaker forms of one condition


def broader(evaluator: Evaluator, node: Node, hits: BitMap) -> list[Way]:
    """Queries with strictly more hits, the closest first, each with different ones."""
    found: list[tuple[BitMap, Node]] = []
    for candidate in (*_loosened(evaluator, node, hits), *_upper_covers(evaluator, node)):
        documents = evaluator.documents(candidate)
        if hits < documents and not any(documents == other for other, _ in found):
            found.append((documents, candidate))
    if not found and len(hits) < len(evaluator.snapshot.everything):
        found.append((evaluator.snapshot.everything, all_of([])))
    found.sort(key=lambda way: len(way[0]))
    return [Way(to_text(query), len(documents)) for documents, query in found[:MOST_BROADER]]


def _loosened(evaluator: Evaluator, node: Node, hits: BitMap) -> Iterator[Node]:
    """The query with one condition dropped, or weakened until that gains a hit."""
    parts = conditions(node)
    for index, part in enumerate(parts[:_MOST_VARIED]):
        before, after = parts[:index], parts[index + 1 :]
        dropped = all_of(before + after)
        yield dropped
        if len(evaluator.documents(dropped)) == len(hits):
            continue
        climbed, ladder = 0, _weaker(evaluator, part)
        for weaker in ladder:
            candidate, climbed = all_of([*before, *conditions(weaker), *after]), climbed + 1
            if len(evaluator.documents(candidate)) > len(hits):
                yield candidate
            elif climbed < _MOST_CLIMBED:
                ladder += _weaker(evaluator, weaker)
        if isinstance(part, Value) and (field := evaluator.fields.get(part.field)) and field.key:
            yield all_of([*before, evaluator.fields.having(field.key), *after])


def _weaker(evaluator: Evaluator, node: Node) -> list[Node]:
    match node:
        case Words(name, words, "exact" | "stem" as match) if name or match == "exact":
            return [_plain(words)]
        case Value("about", _) if (attribute := evaluator.terms.attribute(node)) is not None:
            return [_plain(words_of(evaluator.name(attribute)))]
        case Value("path", path) if entry := locate(evaluator.snapshot.files, path):
            return [folder_condition(evaluator, os.fsdecode(os.path.dirname(entry.path)))]
        case Value(name, formula) if field := evaluator.fields.get(name):
            return [wider for logic in field.logics for wider in logic.wider(evaluator, formula)]
    return []


def _plain(words: Iterable[str]) -> Node:
    return all_of([Words("", (word,), "stem", word) for word in dict.fromkeys(words)])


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
