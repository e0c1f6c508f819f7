"""What to try when a query has no hits."""

from collections.abc import Iterator

from pyroaring import BitMap

from lisd.query.language.syntax import Node, all_of, conditions, to_text
from lisd.query.navigation.respell import alternatives
from lisd.query.navigation.widen import MOST_BROADER, broader
from lisd.query.results import Answer, Way
from lisd.query.search.evaluate import Evaluator

_BEAM = 200  # combinations of conditions that are followed up
_MOST_RESPELT = 4  # conditions


def rescue(evaluator: Evaluator, query: str, node: Node) -> Answer:
    parts = conditions(node)
    matching = _largest_parts(evaluator, parts)
    ways = {way.query: way for way in (_way(evaluator, all_of(kept)) for kept in matching)}
    ways |= {way.query: way for way in broader(evaluator, node, BitMap()) if way.query}
    unmatched = [part for part in parts if not evaluator.documents(part)]
    best = matching[0] if matching else parts
    return Answer(
        query,
        0,
        (),
        broader=tuple(ways.values())[:MOST_BROADER],
        blame=tuple(map(to_text, unmatched or [part for part in parts if part not in best])),
        respellings=tuple(_respellings(evaluator, parts, unmatched[:_MOST_RESPELT])),
    )


def _way(evaluator: Evaluator, node: Node) -> Way:
    return Way(to_text(node), len(evaluator.documents(node)))


def _largest_parts(evaluator: Evaluator, parts: list[Node]) -> list[list[Node]]:
    """The maximal sets of conditions that some document meets, the largest first."""
    classes = {0: evaluator.snapshot.everything}  # documents, by the conditions that they meet
    for bit, part in enumerate(parts):
        having, split = evaluator.documents(part), {}
        for mask, documents in classes.items():
            split[mask | 1 << bit], split[mask] = documents & having, documents - having
        masks = [mask for mask in split if split[mask]]
        masks.sort(key=lambda mask: (-mask.bit_count(), len(split[mask])))
        classes = {mask: split[mask] for mask in masks[:_BEAM]}
    maximal: list[int] = []
    for mask, documents in classes.items():
        if documents and not any(mask & larger == mask for larger in maximal):
            maximal.append(mask)
    return [
        [p for bit, p in enumerate(parts) if mask >> bit & 1] for mask in maximal[:MOST_BROADER]
    ]


def _respellings(evaluator: Evaluator, parts: list[Node], unmatched: list[Node]) -> Iterator[Way]:
    """The whole query respelt if that has hits, else each respelt condition alone."""
    options = {part: alternatives(evaluator, part) for part in unmatched}
    likeliest = {part: found[0] for part, found in options.items() if found}
    seen = set()
    for part, found in options.items():
        for option in found:
            chosen = likeliest | {part: option}
            way = _way(evaluator, all_of([chosen.get(other, other) for other in parts]))
            way = way if way.count else _way(evaluator, option)
            if way.count and way not in seen:
                seen.add(way)
                yield way
