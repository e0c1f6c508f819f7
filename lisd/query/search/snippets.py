# mypyc: compile
"""Snippets, from the stored text: no query reads a file."""

from typing import Final

from lisd.query.language.syntax import Node
from lisd.query.results import Preview
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.passage import (
    Highlights,
    Match,
    Needle,
    find_matches,
    merged,
    needles_of,
    passage,
)
from lisd.query.search.rank import ranking_words
from lisd.store.sequences import find_word, pack_word
from lisd.store.texts import decompress_text
from lisd.text.words import spans

_MOST_BLOCKS: Final = 20  # of a long text, around the place where its word sequence has a match
_MOST_WORDS: Final = 64


class Snippets:
    def __init__(self, evaluator: Evaluator, node: Node) -> None:
        self._documents = evaluator.snapshot.documents
        self._needles: list[Needle] = []
        self._numbers: dict[str, int] = {}  # a spelling, to its word of the query
        self._ids: list[int] = []
        places = [
            (words, place) for words in ranking_words(node) for place in evaluator.places(words)
        ]
        for number, (words, (spellings, _)) in enumerate(places):
            self._numbers |= dict.fromkeys(spellings.values(), number)
            self._ids += spellings
            if len(spellings) > _MOST_WORDS:
                self._needles.append(Needle(words.words[-1], number, None))
            else:
                self._needles += needles_of(list(spellings.values()), number)

    def of(self, document: int, title: str) -> tuple[str, Highlights]:
        """A passage after the title, and where the query's words stand in it."""
        blocks = self._documents.text_blocks(document)
        if not blocks:
            return "", ()
        _, text, start, matches = self._find(document, blocks, title)
        if not matches and self._needles and not find_matches(title, self._needles, 0):
            matches = self._read_matches(text)
        return passage(text, matches, min(start, matches[0][0]) if matches else start)

    def preview(self, document: int) -> Preview:
        """A short text whole, and of a long one the block with the first match."""
        blocks = self._documents.text_blocks(document)
        if not blocks:
            return Preview("", ())
        number, text, _, _ = self._find(document, blocks, "")
        text = "… " * (number > 0) + text + "…" * (number < len(blocks) - 1)
        matches = self._read_matches(text) if self._numbers else []
        return Preview(text, merged([match[:2] for match in matches]))

    def _find(
        self, document: int, blocks: list[bytes], title: str
    ) -> tuple[int, str, int, list[Match]]:
        """A block with matches that a plain search finds, else the likeliest block.

        Gives its number, its text, where the title ends in that, and the matches.
        """
        tried = []
        for number in self._likely_blocks(document, len(blocks)):
            text = decompress_text(blocks[number])
            start = 0 if number else _after_title(text, title)
            tried.append((number, text, start, find_matches(text, self._needles, start)))
            if tried[-1][3]:
                return tried[-1]
        return tried[0]

    def _read_matches(self, text: str) -> list[Match]:
        """The slow way, which also knows ligatures, broken words and the like."""
        numbers = self._numbers
        return sorted((start, end, numbers[w]) for start, end, w in spans(text) if w in numbers)

    def _likely_blocks(self, document: int, blocks: int) -> list[int]:
        if blocks == 1 or not self._ids:
            return [0]
        sequence = self._documents.sequence(document)
        positions = [find_word(sequence, pack_word(word), 0) for word in self._ids[:_MOST_WORDS]]
        first = min((position for position in positions if position >= 0), default=0)
        estimate = first / len(sequence) * blocks - 0.5
        return sorted(range(blocks), key=lambda number: abs(number - estimate))[:_MOST_BLOCKS]


def _after_title(text: str, title: str) -> int:
    position = 0 if text.startswith(title) else text.find(title, 0, len(title) + 200)
    end = position + len(title)
    return end if position >= 0 and text[end : end + 200].strip() else 0
