"""Build lisd/text/data/relatedness.tsv, whose format lisd/text/repair/table.py describes.

Needs Debian's wamerican-huge and wordnet-base, and lisd with its `table` extra. It downloads
1.5 GB of models and takes a few minutes. The thresholds here were chosen on the Cranfield clusters.
"""

import argparse
from collections.abc import Iterator
from itertools import combinations, product
from math import comb
from pathlib import Path

import numpy as np
from embeddings import Model
from lexicon import Lexicon
from usage import NEAR
from wordnet import Sense

from lisd.text.repair.table import family_of

TABLE = Path(__file__).parents[2] / "lisd" / "text" / "data" / "relatedness.tsv"

LINKED_SHARE = 0.25  # of a word's uses must be in senses that WordNet links to the other
SURE_SHARE = 0.8  # the same, of both words: then the link holds however they are used
DEFINED_CLOSE = 0.42  # mean of the cosine of the words and the cosine of their definitions
DERIVED_CLOSE = 0.34  # the same, for a verb and a word that is spelt as if made from it
LINKED_CLOSE = 0.28  # the same, for words linked through a sense that is rare for one
WORD_CLOSE = 0.45  # cosine of the words, when WordNet lacks one of them
NAME_CLOSE = 0.42  # cosine of the definitions, for a name and a common word
SENSES = 3  # of each part of speech make up a word's definition

Link = tuple[int, int]  # two families of a stem, by number

VERB_SUFFIXES = (
    *("er", "or", "ment", "ion", "ation", "ive", "al", "ance", "ence"),
    *("able", "ably", "ability", "ible", "ibility"),
)
# A suffix, what it replaces, and the parts of speech that keep their meaning under it.
DERIVATIONS = (
    ("ly", "", "a"),
    ("ly", "le", "a"),
    ("ily", "y", "a"),
    ("ally", "", "a"),
    ("ness", "", "a"),
    ("iness", "y", "a"),
    ("ance", "ant", "a"),
    ("ence", "ent", "a"),
    ("ful", "", "n"),
    *((suffix, replaced, "v") for suffix in VERB_SUFFIXES for replaced in ("", "e")),
)


class Relatedness:
    """Judges the families of some clusters."""

    def __init__(self, lexicon: Lexicon, model: Model, families: list[list[str]]) -> None:
        self._lexicon = lexicon
        self._model = model
        heads = {head for family in families for head in self._heads(family)}
        definitions = (s.definition for h in heads for s in lexicon.senses(h) if s.rank <= SENSES)
        self._vectors = model.embed([*heads, *definitions])

    def links(self, families: list[list[str]]) -> dict[Link, str]:
        """The related families of one stem, each pair with a key of the table's reasons."""
        usage = self._lexicon.usage
        common, rare, apart = {}, {}, []
        for link in combinations(range(len(families)), 2):
            first, second = families[link[0]], families[link[1]]
            known = [pair for pair in product(first, second) if usage.likeness(*pair) is not None]
            nearest = max(known, key=lambda pair: usage.likeness(*pair), default=None)
            if nearest and usage.are_apart(*nearest) and not self._is_sure(first, second):
                apart.append(link)
            elif why := self._reason(first, second):
                (common if nearest else rare)[link] = why
        return without_bridges(common, rare, apart)

    def _reason(self, first: list[str], second: list[str]) -> str | None:
        """Why two families are related, if they are."""
        pairs = list(product(self._heads(first), self._heads(second)))
        if any(self._derives(a, b) or self._derives(b, a) for a, b in pairs):
            return "d"
        if any(self._is_linked(a, b) for a, b in pairs):
            return "w"
        if any(self._is_close(a, b) for a, b in pairs):
            return "m"
        return "u" if any(self._is_linked_in_use(a, b) for a, b in pairs) else None

    def _is_sure(self, first: list[str], second: list[str]) -> bool:
        """Whether WordNet links nearly every use of each, as of universe and universal."""
        pairs = product(self._heads(first), self._heads(second))
        return any(min(self._share(a, b), self._share(b, a)) >= SURE_SHARE for a, b in pairs)

    def _heads(self, family: list[str]) -> list[str]:
        """The words that speak for a family: its lemma, and forms with senses of their own."""
        lemma = self._lexicon.lemma(family[0])
        return [lemma, *(word for word in family if word != lemma and self._lexicon.senses(word))]

    def _weighted(self, word: str) -> list[tuple[Sense, float]]:
        """Each sense with its share of the word's uses, by rank where none were counted."""
        senses = self._lexicon.senses(word)
        weights = [sense.uses + 1 / sense.rank for sense in senses]
        return [(s, weight / sum(weights)) for s, weight in zip(senses, weights, strict=True)]

    def _derives(self, word: str, base: str) -> bool:
        if self._lexicon.is_name(word) != self._lexicon.is_name(base):
            return False
        parts = {
            part
            for suffix, replaced, part in DERIVATIONS
            if word.endswith(suffix) and word.removesuffix(suffix) + replaced == base
        }
        if not (parts and self._lexicon.senses(word) and self._lexicon.senses(base)):
            return bool(parts)
        share = sum(weight for sense, weight in self._weighted(base) if sense.part in parts)
        if "a" in parts:
            return share >= LINKED_SHARE
        return share > 0 and self._closeness(word, base) >= DERIVED_CLOSE

    def _is_linked(self, first: str, second: str) -> bool:
        """A link from a usual sense may end in a rare one, as from evening to even."""
        least, most = sorted((self._share(first, second), self._share(second, first)))
        if most < LINKED_SHARE:
            return False
        if not (self._lexicon.senses(first) and self._lexicon.senses(second)):
            return True
        return least >= LINKED_SHARE or self._closeness(first, second) >= LINKED_CLOSE

    def _is_linked_in_use(self, first: str, second: str) -> bool:
        """Use alone would join suit and suite, since a short word's token also starts others."""
        linked = self._share(first, second) + self._share(second, first) > 0
        return linked and (self._lexicon.usage.likeness(first, second) or 0) >= NEAR

    def _share(self, word: str, other: str) -> float:
        return sum(w for s, w in self._weighted(word) if other in s.linked or other in s.synonyms)

    def _is_close(self, first: str, second: str) -> bool:
        """The model sees shared spelling as closeness, which says nothing about a name."""
        names = self._lexicon.is_name(first) + self._lexicon.is_name(second)
        if self._lexicon.senses(first) and self._lexicon.senses(second):
            if names == 1:
                return self._meaning(first) @ self._meaning(second) >= NAME_CLOSE
            return self._closeness(first, second) >= DEFINED_CLOSE
        if names:
            return names == 2 and first[:-1] == second[:-1]  # transliterations: Dmitri, Dmitry
        return self._vectors[first] @ self._vectors[second] >= WORD_CLOSE

    def _closeness(self, first: str, second: str) -> float:
        words = self._vectors[first] @ self._vectors[second]
        return (words + self._meaning(first) @ self._meaning(second)) / 2

    def _meaning(self, word: str) -> np.ndarray:
        weighted = self._weighted(word)
        total = sum(w * self._vectors[s.definition] for s, w in weighted if s.rank <= SENSES)
        return total / np.linalg.norm(total)


def without_bridges(
    common: dict[Link, str], rare: dict[Link, str], apart: list[Link]
) -> dict[Link, str]:
    """All links of common words, and those of rare words that join no common words found apart.

    Groups are closed transitively, so one obscure word could otherwise undo a split.
    """
    kept: dict[Link, str] = {}
    groups: dict[int, set[int]] = {}
    surest_first = sorted(rare.items(), key=lambda item: "dwmu".index(item[1]))
    for link, why in [*common.items(), *surest_first]:
        first, second = (groups.get(family, {family}) for family in link)
        across = (tuple(sorted(pair)) in apart for pair in product(first, second))
        if link in common or first == second or not any(across):
            kept[link] = why
            groups |= dict.fromkeys(first | second, first | second)
    return dict(sorted(kept.items()))


def abridged(families: list[list[str]]) -> str:
    """The families, without the forms that a reader of the table finds by inflection."""
    numbers = {family[0]: number for number, family in enumerate(families)}
    wanted = {word: number for number, family in enumerate(families) for word in family}
    while wrong := {word: n for word, n in wanted.items() if family_of(word, numbers) != n}:
        numbers |= wrong
    return " ".join(",".join(word for word in family if word in numbers) for family in families)


def lines(lexicon: Lexicon, model: Model) -> Iterator[str]:
    clusters = {stem: found for stem, found in lexicon.clusters().items() if len(found) > 1}
    judge = Relatedness(lexicon, model, [f for families in clusters.values() for f in families])
    for stem, families in sorted(clusters.items()):
        links = [f"{a}{why}{b}" for (a, b), why in judge.links(families).items()]
        if len(links) < comb(len(families), 2):
            yield f"{stem}\t{abridged(families)}\t{' '.join(links)}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dictionary", type=Path, default="/usr/share/dict/american-english-huge")
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet")
    parser.add_argument("--output", type=Path, default=TABLE)
    options = parser.parse_args()
    table = "".join(lines(Lexicon(options.dictionary, options.wordnet), Model()))
    options.output.write_text(table, encoding="ascii")


if __name__ == "__main__":
    main()
