# mypyc: compile
"""What part a word can play in a key term, going by its spelling alone.

A line of a data file is a language, the name of a class, and its words. `-ly` stands for the words
with that ending, unless they are listed themselves or have a longer ending that is.
"""

import os
from functools import cache
from typing import Final

import lisd.text
from lisd.text.characters import lower
from lisd.text.languages import DEFAULT, is_topical

# Words that belong to no term.
FUNCTION: Final = 0
NUMBER: Final = 1
ARTICLE: Final = 2  # or a possessive or the like: a thing follows, and a verb often comes before
PREPOSITION: Final = 3  # a thing follows
LINK: Final = 4  # a preposition that may stand inside a phrase: pomme de terre
SUBJECT: Final = 5  # or an auxiliary: a verb follows
# Words with a term, from those that never name a thing to those that always do.
EMPTY: Final = 6  # greetings, `stuff`, `good`
VERB: Final = 7  # or an adverb
PARTICIPLE: Final = 8  # may open a phrase: distributed system
ADJECTIVE: Final = 9
SELDOM_NOUN: Final = 10  # only where an article or an adjective shows it: the build
GERUND: Final = 11
VAGUE: Final = 12  # a noun that means little without its phrase: system
OFTEN_NOUN: Final = 13  # unless its neighbours show it to be a verb
NOUN: Final = 14

NAMES: Final = {
    "article": ARTICLE,
    "preposition": PREPOSITION,
    "link": LINK,
    "subject": SUBJECT,
    "empty": EMPTY,
    "verb": VERB,
    "participle": PARTICIPLE,
    "adjective": ADJECTIVE,
    "seldom-noun": SELDOM_NOUN,
    "gerund": GERUND,
    "vague": VAGUE,
    "often-noun": OFTEN_NOUN,
    "noun": NOUN,
}

# Here a phrase starts with its noun: énergie solaire.
NOUN_FIRST: Final = frozenset(["ar", "ca", "es", "fa", "fr", "he", "id", "it", "pt", "ro", "vi"])
CAPITAL_NOUNS: Final = "de"

_DATA: Final = os.path.join(os.path.dirname(lisd.text.__file__), "data")
_FILES: Final = ("wordnet_classes.txt", "word_classes.txt")  # the second corrects the first
_SHORTEST_ROOT: Final = 3


def word_class(word: str, language: str) -> int:
    listed = _listed(language)
    if is_topical(word, language):
        return class_among(listed, _endings(language), word, language)
    if word[0].isdecimal():
        return NUMBER
    found = listed.get(word, FUNCTION)
    return found if found < EMPTY else FUNCTION


def class_among(listed: dict[str, int], endings: list[str], word: str, language: str) -> int:
    """Of a topical word. In English, one that is not listed is most likely a name."""
    if word in listed:
        return listed[word]
    if language == DEFAULT and len(word) > 2 and word.endswith("s") and not word.endswith("ss"):
        for base in (word[:-1], _before_es(word)):
            if base in listed:
                return OFTEN_NOUN if listed[base] == ADJECTIVE else listed[base]  # chemicals
    for ending in endings:
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_ROOT:
            return listed["-" + ending]
    return NOUN if language == DEFAULT else OFTEN_NOUN


def _before_es(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    is_regular = word.endswith(("ses", "xes", "zes", "ches", "shes", "oes"))
    return word[:-2] if is_regular and len(word) > 4 else ""


def endings_in(listed: dict[str, int]) -> list[str]:
    """The longest first."""
    return sorted([word[1:] for word in listed if word.startswith("-")], key=len, reverse=True)


@cache
def _endings(language: str) -> list[str]:
    return endings_in(_listed(language))


@cache
def _listed(language: str) -> dict[str, int]:
    listed: dict[str, int] = {}
    for name in _FILES:
        with open(os.path.join(_DATA, name), encoding="utf-8") as lines:
            for line in lines:
                if line.startswith(language + " "):
                    _, kind, *words = lower(line).split()
                    listed.update(dict.fromkeys(words, NAMES[kind]))
    return listed
