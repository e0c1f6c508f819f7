"""Snippets, from the stored text: no query reads a file."""

from lisd.query.evaluate import Evaluator
from lisd.query.passage import Match, Needle, best_start, find_matches, passage
from lisd.query.rank import ranking_words
from lisd.query.results import Preview
from lisd.query.syntax import Node
from lisd.store.sequences import find_word, pack_word
from lisd.store.texts import TextDecoder
from lisd.text.words import spans

Highlights = tuple[tuple[int, int], ...]

_MOST_BLOCKS = 20  # of a long text, around the place where its word sequence has a match
_MOST_WORDS = 64


class Snippets:
    def __init__(self, evaluator: Evaluator, node: Node) -> None:
        self._documents = evaluator.snapshot.documents
        self._decode = TextDecoder()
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
                self._needles.append(Needle(words.words[-1], number, True))
            else:
                self._needles += [Needle(text, number, False) for text in set(spellings.values())]

    def of(self, document: int, title: str) -> tuple[str, Highlights]:
        """A passage after the title, and where the query's words stand in it."""
        blocks = self._documents.text_blocks(document)
        if not blocks:
            return "", ()
        for number in self._likely_blocks(document, len(blocks)):
            text = self._decode(blocks[number])
            start = 0 if number else _after_title(text, title)
            if matches := find_matches(text, self._needles, start):
                snippet = passage(text, best_start(matches), start)
                return snippet, _highlights(find_matches(snippet, self._needles, 0))
        text = self._decode(blocks[self._likely_blocks(document, len(blocks))[0]])
        start = _after_title(text, title)
        in_title = not self._needles or find_matches(title, self._needles, 0)
        if not in_title and (matches := self._read_matches(text)):
            snippet = passage(text, best_start(matches), 0)
            return snippet, _highlights(self._read_matches(snippet))
        return passage(text, start, start), ()

    def preview(self, document: int) -> Preview:
        blocks = self._documents.text_blocks(document)
        shown = sorted(self._likely_blocks(document, len(blocks))) if blocks else []
        text = "".join(self._decode(blocks[number]) for number in shown)
        if shown:
            text = "… " * (shown[0] > 0) + text + "…" * (shown[-1] < len(blocks) - 1)
        return Preview(text, _highlights(self._read_matches(text)) if self._numbers else ())

    def _read_matches(self, text: str) -> list[Match]:
        """The slow way, which also knows ligatures, broken words and the like."""
        numbers = self._numbers
        return sorted((start, end, numbers[w]) for start, end, w in spans(text) if w in numbers)

    def _likely_blocks(self, document: int, blocks: int) -> list[int]:
        if blocks == 1:
            return [0]
        sequence = self._documents.sequence(document)
        positions = (find_word(sequence, pack_word(word), 0) for word in self._ids[:_MOST_WORDS])
        first = min((position for position in positions if position >= 0), default=0)
        estimate = first / len(sequence) * blocks - 0.5
        return sorted(range(blocks), key=lambda number: abs(number - estimate))[:_MOST_BLOCKS]


def _after_title(text: str, title: str) -> int:
    position = text.find(title, 0, len(title) + 200) if title else -1
    end = position + len(title)
    return end if position >= 0 and text[end : end + 200].strip() else 0


def _highlights(matches: list[Match]) -> Highlights:
    merged: list[tuple[int, int]] = []
    for start, end, _ in matches:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
