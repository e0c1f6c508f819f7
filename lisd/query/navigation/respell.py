"""What a condition without hits may have been meant to be, from the library's own words."""

import re
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from lisd.query.fields.logic import Logic
from lisd.query.language.syntax import Group, Node, Value, Words, escaped
from lisd.query.search.evaluate import Evaluator
from lisd.text.words import fold, words

_CANDIDATES = 3
_SHORTEST_PIECE = 3  # letters; fewer stand inside all kinds of words


def alternatives(evaluator: Evaluator, node: Node) -> list[Node]:
    """The likeliest first."""
    match node:
        case Words(field, (word,), "stem" | "exact"):
            prefix = f"{field}:" if field else ""
            similar = [Words(field, (w,), "stem", prefix + w) for w in _similar(evaluator, word)]
            return [*similar, *_in_longer_words(evaluator, node)]
        case Words(_, (_,), "prefix" | "suffix"):
            return _in_longer_words(evaluator, node)
        case Words(field, phrase, "exact"):
            known = evaluator.terms.exact
            mended = tuple(w if known(w) else [*_similar(evaluator, w), w][0] for w in phrase)
            text = f'{field}:"{" ".join(mended)}"'.removeprefix(":")
            return [Words(field, mended, "exact", text)] if mended != phrase else []
        case Value("about", word):
            return [Value("about", similar) for similar in _similar(evaluator, word.casefold())]
        case Value("has", key):
            return _keys(evaluator, key)
        case Value(name, value) if asked := evaluator.fields.get(name):
            own = None if asked.key else evaluator.fields.own(name)
            logics = asked.logics + (own.logics if own else [])
            found = [other for logic in logics for other in _values(evaluator, logic, value)]
            if name == "subject" and (heading := tuple(words(value))):  # as a mail has one
                found.insert(0, Words("title", heading, "exact", f"title:{escaped(value)}"))
            return found
        case Group("OR", operands):
            mended_operands = tuple([*alternatives(evaluator, n), n][0] for n in operands[:10])
            return [Group("OR", mended_operands)] if mended_operands != operands[:10] else []
    return []


def _values(evaluator: Evaluator, logic: Logic, typed: str) -> list[Node]:
    """Those with a similar last level, else the field's most used ones."""
    typed = typed.casefold().rstrip("*/").rpartition("/")[2]
    sizes = {value: len(documents) for value, documents in logic.values(evaluator)}
    values = sorted(sizes, key=lambda value: -sizes[value])
    leaves = {value: value.casefold().rpartition("/")[2] for value in values}
    pieces = {value: [leaf, *re.split(r"[\s<>]+", leaf)] for value, leaf in leaves.items()}
    distances = {v: min(_distance(typed, piece) for piece in pieces[v]) for v in values}
    similar = sorted(
        (v for v in values if distances[v] <= _most_edits(typed)), key=distances.__getitem__
    )
    started = [v for v in values if leaves[v].startswith(typed) or typed.startswith(leaves[v])]
    chosen = (list(dict.fromkeys(similar + started)) or values)[:_CANDIDATES]
    return [logic.condition(evaluator, value) for value in chosen]


def _keys(evaluator: Evaluator, typed: str) -> list[Node]:
    keys = evaluator.fields.own_keys()
    near = [key for key in keys if _distance(typed, key) <= _most_edits(typed)]
    return [evaluator.fields.having(key) for key in near[:_CANDIDATES]]


def _in_longer_words(evaluator: Evaluator, node: Words) -> list[Node]:
    """As in a compound: `*kosten` if a word ends so, and `*kosten*` if that finds more."""
    field, word = f"{node.field}:" if node.field else "", node.words[0]
    if len(word) < _SHORTEST_PIECE:
        return []
    ending = Words(node.field, node.words, "suffix", f"{field}*{word}")
    within = Words(node.field, node.words, "infix", f"{field}*{word}*")
    few, more = len(evaluator.documents(ending)), len(evaluator.documents(within))
    return [form for form, gains in ((ending, few), (within, more - few)) if gains]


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
