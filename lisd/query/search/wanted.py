# mypyc: compile
"""What a query looks for in a document's text."""

from typing import final

from lisd.query.language.syntax import Node, Words, sought
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.scoring import idf
from lisd.store.occurrences import MOST_PLACES, Finder, Occurrences
from lisd.store.spellings import Spellings


def ranking_words(node: Node) -> list[Words]:
    """`about:wing` ranks as `wing` does."""
    found = []
    for leaf in sought(node):
        if isinstance(leaf, Words):
            found.append(leaf)
        elif leaf.field == "about":
            term = leaf.value.partition("@")[0].casefold()
            found.append(Words("", tuple(term.split()) or (term,), "stem", term))
    return found


@final
class WantedPhrases:
    """The phrases to find in a text, the weightiest first. A single word is a short phrase.

    `title:wing` is none of them. Of a very long query, the lightest are left out.
    """

    def __init__(self, evaluator: Evaluator, node: Node) -> None:
        self.weights: list[float] = []
        self.typed: list[tuple[str, ...]] = []
        self.places: list[list[Spellings]] = []  # the words that may stand at each place
        self._finder: Finder | None = None
        count = len(evaluator.snapshot.everything)
        phrases: list[tuple[float, tuple[str, ...], list[Spellings]]] = []
        for words in ranking_words(node):
            if not words.field:
                places = evaluator.places(words)
                weight = sum([idf(len(postings.documents), count) for _, postings in places])
                phrases.append((weight * words.repeats, words.words, [w for w, _ in places]))
        room = MOST_PLACES
        for weight, typed, spellings in sorted(phrases, key=lambda phrase: -phrase[0]):
            fits = len(spellings) <= room or not self.places
            if fits and all(spellings) and not self._has(spellings):
                self.weights.append(weight)
                self.typed.append(typed)
                self.places.append(spellings)
                room -= len(spellings)

    def _has(self, phrase: list[Spellings]) -> bool:
        """`wing wings` asks for one phrase."""
        alike = [other for other in self.places if len(other) == len(phrase)]
        return any(all(map(Spellings.is_same, phrase, other)) for other in alike)

    def __len__(self) -> int:
        return len(self.weights)

    def in_sequence(self, sequence: bytes, section: int) -> Occurrences:
        if self._finder is None:
            self._finder = Finder([[words.ids for words in phrase] for phrase in self.places])
        return self._finder.find(sequence, section)
