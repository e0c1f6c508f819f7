"""What a condition without hits may have been meant to be, from the library's own words."""

from string import ascii_lowercase

from rapidfuzz.distance import OSA

from lisd.query.language.syntax import Group, Node, Value, Words
from lisd.query.navigation.refine import folder_condition
from lisd.query.search.evaluate import Evaluator
from lisd.text.words import fold

_CANDIDATES = 3


def alternatives(evaluator: Evaluator, node: Node) -> list[Node]:
    """The likeliest first."""
    match node:
        case Words(field, (word,), "stem" | "exact"):
            prefix = f"{field}:" if field else ""
            return [Words(field, (w,), "stem", prefix + w) for w in _similar(evaluator, word)]
        case Words(field, words, "exact"):
            known = evaluator.terms.exact
            mended = tuple(w if known(w) else [*_similar(evaluator, w), w][0] for w in words)
            text = f'{field}:"{" ".join(mended)}"'.removeprefix(":")
            return [Words(field, mended, "exact", text)] if mended != words else []
        case Value("about", word):
            return [Value("about", similar) for similar in _similar(evaluator, word.casefold())]
        case Value("tag" | "type" | "lang" | "in" | "date" as field, value):
            return _values(evaluator, field, value)
        case Group("OR", operands):
            mended_operands = tuple([*alternatives(evaluator, n), n][0] for n in operands[:10])
            return [Group("OR", mended_operands)] if mended_operands != operands[:10] else []
    return []


def _values(evaluator: Evaluator, field: str, typed: str) -> list[Node]:
    """Those with a similar last level, else the field's most used ones."""
    columns, typed = evaluator.snapshot.columns, typed.casefold().rstrip("*/").rpartition("/")[2]
    roots = evaluator.snapshot.facts.folder_names()
    sizes = {
        value: len(documents)
        for value, documents in (columns.children(field) if field == "date" else columns.all(field))
        if field != "in" or any(value.startswith(root + "/") for root in roots)
    }
    values = sorted(sizes, key=lambda value: -sizes[value])
    leaves = {value: value.casefold().rpartition("/")[2] for value in values}
    ranked = sorted((_distance(typed, leaves[value]), -sizes[value], value) for value in values)
    similar = [value for distance, _, value in ranked if distance <= _most_edits(typed)]
    started = [v for v in values if leaves[v].startswith(typed) or typed.startswith(leaves[v])]
    chosen = (list(dict.fromkeys(similar + started)) or values)[:_CANDIDATES]
    if field == "in":
        return [folder_condition(evaluator, folder) for folder in chosen]
    return [Value(field, value) for value in chosen]


def _similar(evaluator: Evaluator, word: str) -> list[str]:
    """Among the words with its first letter, and those that differ in just that letter."""
    vocabulary, word = evaluator.snapshot.vocabulary, fold(word)
    if len(word) < 3:
        return []
    others = {word[1:], word[1] + word[0] + word[2:]}
    others.update(letter + rest for letter in ascii_lowercase for rest in (word, word[1:]))
    found = [*vocabulary.starting(word[0]), *(w for o in others for w in vocabulary.spelled(o))]
    near = [
        (distance, -vocabulary.frequency[candidate.id], candidate.spelling)
        for candidate in found
        if 0 < (distance := _distance(word, candidate.spelling)) <= _most_edits(word)
    ]
    return list(dict.fromkeys(spelling for *_, spelling in sorted(near)))[:_CANDIDATES]


def _most_edits(typed: str) -> int:
    return 1 if len(typed) < 6 else 2


def _distance(typed: str, other: str) -> int:
    return OSA.distance(typed, other, score_cutoff=2)
