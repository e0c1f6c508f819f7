"""Chunks that the end of a line may have cut in two."""

# mypyc: compile

import re
from collections.abc import Iterator

from lisd.text.characters import MARK, UNSPACED, shape

Pieces = list[tuple[int, int]]

_LINE_END = r"[ \t]*+[\r\n\f\v][\s>]*+"  # the next line may be indented, or quoted in a mail
_ASCII_BREAK = f"-{_LINE_END}"
# PDFium puts U+FFFE for a hyphen and its line end. Scripts without spaces break with no hyphen.
_ANY_BREAK = f"[-\u2010\u00ad]{_LINE_END}|\ufffe\\s*+|[\r\n]\\s*+"


def broken_chunks(text: str) -> Iterator[Pieces]:
    """The start and end of each piece of each broken chunk, without the hyphens."""
    pieces: Pieces = []
    if text.isalnum() or (text.isascii() and "-" not in text):
        return  # a query need not wait for a pattern to compile
    for match in re.finditer(_ASCII_BREAK if text.isascii() else _ANY_BREAK, text):
        end, resume = match.span()
        if not _is_inside_word(text, end, resume):
            continue
        if pieces and pieces[-1][1] >= end:
            pieces[-1] = pieces[-1][0], end
        else:
            if pieces:
                yield pieces
            start = end
            while start and not text[start - 1].isspace():
                start -= 1
            pieces = [(start, end)]
            stop = resume
        stop = max(stop, resume)
        while stop < len(text) and not text[stop].isspace():
            stop += 1
        pieces.append((resume, stop))
    if pieces:
        yield pieces


def _is_inside_word(text: str, end: int, resume: int) -> bool:
    if end == 0 or resume == len(text):
        return False
    before, after = shape(text[end - 1]), shape(text[resume])
    if text[end].isspace():
        return before in (UNSPACED, MARK) and after == UNSPACED
    return (before.isalpha() or before == MARK) and after.isalpha()


def is_one_word(pieces: list[str]) -> bool:
    """Whether the joined reading is likelier than Anglo-/Saxon or state-of-/the-art."""
    if shape(pieces[1][0]) == UNSPACED:
        return True
    return not (pieces[1][:2].istitle() or "-" in pieces[0] or "-" in pieces[-1][:-1])
