"""The default evidence: a table built by scripts/relatedness/build.py.

It has a sorted line for each Porter stem whose dictionary words are not all related:

    engin<TAB>engine engineer enginery<TAB>0w1

The second field lists families, each a word and its inflections between commas. Inflections
that `family_of` finds by itself are left out. The third lists related families by number,
with a key of `REASONS` between the two, as in `0w2`.

Hall's verdicts are kept in the same form, with a word to each family. A fourth field then has the
`PairScores` of every pair, as in `0,2,0.39,2.62,-0.53,6.76,4.15`.
"""

# mypyc: compile

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from functools import cache
from itertools import combinations

import lisd.text
from lisd.text.repair.inflection import nearest_form, possible_bases
from lisd.text.repair.splitter import Judgement, Pair, PairScores

REASONS = {
    "d": "one is regularly derived from the other",
    "w": "WordNet links their usual senses",
    "m": "close in meaning",
    "u": "WordNet links a rare sense, and they are used alike",
    "c": "they share many collocates",
    "n": "the stem is not doubted",
}

_FILE = os.path.join(os.path.dirname(lisd.text.__file__), "data", "relatedness.tsv")
_LINKED = {key: Judgement(True, reason) for key, reason in REASONS.items()}
_INFLECTED = Judgement(True, "forms of one word")
_UNLISTED = Judgement(True, "one is not listed, so it is kept with the nearest spelling")
_UNKNOWN = Judgement(False, "one is not listed, and is spelt more like another word")


class TableEvidence:
    """Relatedness as the lines of a table give it."""

    def __init__(self, lines: Sequence[str], why_unrelated: str) -> None:
        self._lines = {line[: line.find("\t")]: line for line in lines}
        self._unrelated = Judgement(False, why_unrelated)

    def doubts(self, stem: str) -> bool:
        """Whether it has anything to say of this stem's words."""
        return stem in self._lines

    def judge(self, stem: str, words: Sequence[str]) -> Mapping[Pair, Judgement]:
        if not self.doubts(stem):
            return {}
        _, listed, linked, *scored = self._lines[stem].split("\t")
        numbers = {w: n for n, family in enumerate(listed.split()) for w in family.split(",")}
        families = {w: n for w in words if (n := family_of(w, numbers)) is not None}
        if len(set(families.values())) < 2:
            return {}
        links = {
            _both(int(first), int(second)): _LINKED[reason]
            for first, reason, second in re.findall(r"(\d+)(\D)(\d+)", linked)
        }
        for entry in " ".join(scored).split():
            first, second, *figures = entry.split(",")
            both = _both(int(first), int(second))
            scores = PairScores(*map(float, figures))
            links[both] = replace(links.get(both, self._unrelated), scores=scores)
        hosts = {word: nearest_form(word, families) for word in words if word not in families}
        pairs: dict[Pair, Judgement] = {}
        for first, second in combinations(words, 2):
            both = _both(families[hosts.get(first, first)], families[hosts.get(second, second)])
            found = _INFLECTED if both[0] == both[1] else links.get(both, self._unrelated)
            if first in hosts or second in hosts:
                found = _UNLISTED if found.related else _UNKNOWN
            elif found.scores and not (first in numbers and second in numbers):
                found = replace(found, scores=None)
            pairs[first, second] = found
        return pairs


def _both(one: int, other: int) -> tuple[int, int]:
    return min(one, other), max(one, other)


def family_of(word: str, numbers: Mapping[str, int]) -> int | None:
    """The number of the word's family, if it or a word that it inflects is listed."""
    if word in numbers:
        return numbers[word]
    return next((numbers[base] for base, _ in possible_bases(word) if base in numbers), None)


def scored_line(stem: str, words: Sequence[str], scores: Mapping[Pair, PairScores]) -> str:
    """A line that keeps what collocates said of some words, so that they need not be kept."""
    links, entries = [], []
    for pair, found in scores.items():
        first, second = map(words.index, pair)
        if found.range <= found.limit:
            links.append(f"{first}n{second}")
        elif found.normalised >= 0:
            links.append(f"{first}c{second}")
        entries.append(f"{first},{second}," + ",".join(f"{x:.2f}" for x in astuple(found)))
    return "\t".join([stem, *map(" ".join, (words, links, entries))])


@cache
def table_evidence() -> TableEvidence:
    """The table that ships with lisd."""
    with open(_FILE, encoding="ascii") as file:
        lines = file.read().splitlines()
    return TableEvidence(lines, "far apart in use or in meaning")
