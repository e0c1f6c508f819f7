"""What to try when a query has no hits."""

from collections.abc import Iterator
from string import ascii_lowercase

from pyroaring import BitMap
from rapidfuzz.distance import OSA

from lisd.query.evaluate import Evaluator
from lisd.query.results import Answer, Way
from lisd.query.syntax import Node, Value, Words, all_of, conditions, to_text
from lisd.query.widen import MOST_BROADER, broader
from lisd.text.words import fold

_BEAM = 200  # combinations of conditions that are followed up
_MOST_RESPELT = 4  # conditions
_CANDIDATES = 3  # for each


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
    options = {part: _alternatives(evaluator, part) for part in unmatched}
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


def _alternatives(evaluator: Evaluator, node: Node) -> list[Node]:
    match node:
        case Words(field, (word,), "stem" | "exact"):
            prefix = f"{field}:" if field else ""
            return [Words(field, (w,), "stem", prefix + w) for w in _similar(evaluator, word)]
        case Value("about", word):
            return [Value("about", similar) for similar in _similar(evaluator, word.casefold())]
        case Value("tag" | "type" | "lang" as field, value):
            columns = evaluator.snapshot.columns.all(field)
            sizes = {column.value: len(column.documents) for column in columns}
            leaves = [other for other in sizes if other.casefold().endswith("/" + value.casefold())]
            return [Value(field, other) for other in leaves or _closest(value, sizes)]
    return []


def _similar(evaluator: Evaluator, word: str) -> list[str]:
    """Among the words with its first letter, and those that differ in just that letter."""
    vocabulary, word = evaluator.snapshot.vocabulary, fold(word)
    if len(word) < 3:
        return []
    others = {word[1:], word[1] + word[0] + word[2:]}
    others.update(letter + rest for letter in ascii_lowercase for rest in (word, word[1:]))
    found = [*vocabulary.starting(word[0]), *(w for o in others for w in vocabulary.spelled(o))]
    frequency = vocabulary.frequency
    found.sort(key=lambda candidate: frequency[candidate.id])
    return _closest(word, {candidate.spelling: frequency[candidate.id] for candidate in found})


def _closest(text: str, sizes: dict[str, int]) -> list[str]:
    most, text = (1 if len(text) < 6 else 2), text.casefold()
    distances = (
        (OSA.distance(text, other.casefold(), score_cutoff=most), other) for other in sizes
    )
    ranked = sorted((d, -sizes[other], other) for d, other in distances if 0 < d <= most)
    return [other for _, _, other in ranked[:_CANDIDATES]]
