# mypyc: compile
"""The stretches of a text that could be boilerplate: its lines and passages.

Lines, passages and phrases are known by a hash, under which `lisd.store.recurrences` counts the
documents that have them.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.store.prose import Prose, class_in, stem_in
from lisd.store.recurrences import KEY_BITS
from lisd.text.prose import LINE, NOT_PROSE
from lisd.text.word_classes import NUMBER

LONG_TEXT: Final = 500  # words; such a text may have a title page and a licence

_PASSAGE: Final = 10  # words that are hashed
_SPACING: Final = 16  # words from one passage to the next, on average; a power of two


def _mixed(key: i64, number: i64) -> i64:
    key = (key ^ number) * 0x2C1B3C6D + 0x297A2D39  # odd constants with well-spread bits
    return (key ^ key >> 29) & (1 << KEY_BITS) - 1


def phrase_key(traits: vec[i64], start: i64, length: i64) -> i64:
    key: i64 = 0
    for at in range(start, start + length):
        key = _mixed(key, stem_in(traits[at]))
    return key


class Stretches:
    """So many lines at each end of the body and, of a long text, a sample of its passages."""

    def __init__(self, prose: Prose, end_lines: i64) -> None:
        self.keys, self.starts, self.ends = vec[i64](), vec[i64](), vec[i64]()
        flags, count = prose.flags, len(prose.traits)
        edges = vec[i64]([at for at in range(prose.title_length, count) if flags[at] & LINE])
        edges = append(edges, count)
        for line in range(len(edges) - 1):
            if line < end_lines or line >= len(edges) - end_lines:
                self.add_line(prose, edges[line], edges[line + 1])
        if count > LONG_TEXT:
            self._add_passages(prose)

    def add_line(self, prose: Prose, start: i64, end: i64) -> None:
        """If it has two words of prose or more, besides numbers."""
        key: i64 = 1  # unlike that of a phrase with the same words
        words: i64 = 0
        for at in range(start, end):
            traits = prose.traits[at]
            if not prose.flags[at] & NOT_PROSE and class_in(traits) != NUMBER:
                key, words = _mixed(key, stem_in(traits)), words + 1
        if words > 1:
            self._add(key, start, end)

    def _add_passages(self, prose: Prose) -> None:
        """Its first two words decide where one starts, so copies agree however they are wrapped.

        Each stands for the words up to the next.
        """
        traits, count, first = prose.traits, len(prose.traits), len(self.keys)
        for at in range(prose.title_length, count - _PASSAGE):
            if not phrase_key(traits, at, 2) & _SPACING - 1 and not prose.flags[at] & NOT_PROSE:
                if len(self.keys) > first:
                    last = len(self.keys) - 1
                    self.ends[last] = max(min(self.ends[last], at), self.starts[last] + _PASSAGE)
                self._add(phrase_key(traits, at, _PASSAGE), at, min(at + 4 * _SPACING, count))

    def _add(self, key: i64, start: i64, end: i64) -> None:
        self.keys = append(self.keys, key)
        self.starts, self.ends = append(self.starts, start), append(self.ends, end)
