# mypyc: compile
"""What part each word of a text plays, going by its class and its neighbours.

This is no parser. It only has to find the runs of words that name things, at a few nanoseconds a
word, in any language that has some lists in `lisd.text.word_classes`.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from lisd.store.prose import Prose, class_in, is_spelt_out
from lisd.text.prose import CAPITALISED, HEADING, JOINED, NOT_PROSE, PAUSE, SMALL
from lisd.text.word_classes import (
    ADJECTIVE,
    ARTICLE,
    CAPITAL_NOUNS,
    EMPTY,
    FUNCTION,
    GERUND,
    LINK,
    NOUN,
    NOUN_FIRST,
    NUMBER,
    OFTEN_NOUN,
    PARTICIPLE,
    PREPOSITION,
    SELDOM_NOUN,
    SUBJECT,
    VAGUE,
)

# The parts, in the order of how well they can head a key term.
NONE: Final = 0
BRIDGE: Final = 1  # `of`
MODIFIER: Final = 2
WEAK_HEAD: Final = 3  # of a phrase, but no key term alone
DOUBTFUL_HEAD: Final = 4  # it may yet be a verb
HEAD: Final = 5


def parts_of(prose: Prose) -> vec[i64]:
    flags, count = prose.flags, len(prose.traits)
    classes = vec[i64]([class_in(traits) for traits in prose.traits])
    if prose.language == CAPITAL_NOUNS:
        _class_by_case(classes, flags)
    noun_first = prose.language in NOUN_FIRST
    parts = vec[i64]([0] * count)
    for at in range(count):
        flag: i64 = flags[at]
        if flag & NOT_PROSE:
            continue
        own = classes[at]
        following: i64 = flags[at + 1] if at + 1 < count else PAUSE
        if (flag | following) & JOINED:
            if own > EMPTY or is_spelt_out(prose.traits[at]):
                parts[at] = _part_in_compound(own)
        elif own == NOUN:
            parts[at] = HEAD
        elif own == LINK:
            parts[at] = BRIDGE
        elif own > EMPTY:
            before: i64 = FUNCTION if flag & PAUSE or not at else classes[at - 1]
            after: i64 = FUNCTION if following & PAUSE else classes[at + 1]
            is_name = flag & (CAPITALISED | PAUSE | HEADING) == CAPITALISED
            in_run = before > EMPTY and parts[at - 1] > BRIDGE
            if noun_first and in_run and own == ADJECTIVE:
                parts[at] = MODIFIER
            else:
                parts[at] = _part(own, before, after, in_run, is_name, noun_first)
    return parts


def lenient_parts(prose: Prose) -> vec[i64]:
    """For a text that names no thing: any word will do but a greeting or the like."""
    parts = vec[i64]([0] * len(prose.traits))
    for at in range(len(parts)):
        if class_in(prose.traits[at]) > EMPTY and not prose.flags[at] & NOT_PROSE:
            parts[at] = DOUBTFUL_HEAD
    return parts


def _part(own: i64, before: i64, after: i64, in_run: bool, is_name: bool, noun_first: bool) -> i64:
    if own == ADJECTIVE:
        return DOUBTFUL_HEAD if noun_first and before == ARTICLE else MODIFIER  # la musique
    if is_name:
        return WEAK_HEAD if own == VAGUE else MODIFIER if own < SELDOM_NOUN else HEAD
    if before == SUBJECT:
        return NONE
    if own == PARTICIPLE:
        return NONE if in_run else MODIFIER
    if own < PARTICIPLE or (after == ARTICLE and before != ARTICLE and not noun_first):
        return NONE
    if own == VAGUE:
        return WEAK_HEAD
    if own == SELDOM_NOUN:
        return DOUBTFUL_HEAD if before in (ARTICLE, ADJECTIVE) else NONE
    if own == GERUND:
        return DOUBTFUL_HEAD if before in (ARTICLE, LINK) else WEAK_HEAD
    return HEAD if before in (ARTICLE, PREPOSITION, LINK, ADJECTIVE) else DOUBTFUL_HEAD


def _part_in_compound(own: i64) -> i64:
    """Even a word without a term may stand in one: x-ray, built-in, covid-19."""
    if own in (NUMBER, VAGUE, GERUND, SELDOM_NOUN):
        return WEAK_HEAD
    return HEAD if own >= OFTEN_NOUN else MODIFIER


def _class_by_case(classes: vec[i64], flags: bytes) -> None:
    """For German, unless the writer did without capitals."""
    inner = [at for at in range(len(classes)) if flags[at] & (CAPITALISED | PAUSE) == CAPITALISED]
    for at in range(len(classes) if inner else 0):
        if classes[at] > EMPTY and flags[at] & SMALL:
            classes[at] = PARTICIPLE
