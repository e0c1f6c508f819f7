"""The words of the dictionary and of WordNet, by Porter stem and by family."""

from collections import defaultdict
from pathlib import Path

from usage import SAME, Usage
from wordnet import Sense, read_exceptions, read_senses

from lisd.text.languages import stem
from lisd.text.repair.inflection import possible_bases

OWN_LIFE = 5  # an inflection this many times commoner than its base is a word of its own: evening


class Lexicon:
    def __init__(self, dictionary: Path, wordnet: Path) -> None:
        listed = [w for w in dictionary.read_text("utf-8").split() if w.isascii() and w.isalpha()]
        self._senses = read_senses(wordnet)
        self._exceptions = read_exceptions(wordnet)
        self._common = {word for word in listed if word.islower()}
        self.usage = Usage(listed)
        self._words = {*self._senses, *map(str.lower, listed)}

    def senses(self, word: str) -> list[Sense]:
        return self._senses.get(word, [])

    def is_name(self, word: str) -> bool:
        """Whether the word is only ever written with a capital."""
        senses = self.senses(word)
        return all(sense.is_name for sense in senses) if senses else word not in self._common

    def clusters(self) -> dict[str, list[list[str]]]:
        """The families of each stem. A family is a word, if it has this stem, and its forms."""
        clusters = defaultdict(lambda: defaultdict(list))
        for word in sorted(self._words, key=lambda word: (len(word), word)):
            clusters[stem(word, "en")][self.lemma(word)].append(word)
        return {key: sorted(families.values()) for key, families in clusters.items()}

    def lemma(self, word: str) -> str:
        """The word that this one inflects, through any steps (findings, finding, find)."""
        base = self._base(word) or self._base_in_use(word)
        if base is None or self.usage.are_apart(word, base):  # Adams is not many an Adam
            return word
        return self.lemma(base)

    def _base_in_use(self, word: str) -> str | None:
        """The base of a seeming name: WordNet's Apis are bees, but texts mean several APIs."""
        if not self.is_name(word):
            return None
        bases = (base for base, _ in possible_bases(word) if base in self._words)
        return next((b for b in bases if (self.usage.likeness(word, b) or 0) >= SAME), None)

    def _base(self, word: str) -> str | None:
        irregular = sorted(self._exceptions.get(word, ()))
        candidates = [(b, p) for b, p in [*possible_bases(word), *irregular] if len(b) < len(word)]
        uses = {
            base: sum(sense.uses for sense in agreeing)
            for base, parts in candidates
            if (agreeing := [sense for sense in self.senses(base) if sense.part in parts])
        }
        base = max(uses, key=self._uses, default=None)  # routing is from route, not from rout
        if not self.senses(word):
            return base or next((base for base, _ in candidates if base in self._words), None)
        if base is None or (self.is_name(word) and not self.is_name(base)):
            return base if base and word in self._common else None  # Ames, but Banks
        return base if self._uses(word) < OWN_LIFE * (uses[base] + 1) else None

    def _uses(self, word: str) -> int:
        return sum(sense.uses for sense in self.senses(word))
