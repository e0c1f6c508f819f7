"""Chunks that the end of a line may have cut in two."""

# mypyc: compile

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from librt.strings import isspace
from mypy_extensions import i32, i64

from lisd.text.characters import MARK, UNSPACED, shape

Pieces = list[tuple[int, int]]

_LINE_END = r"[ \t]*+[\r\n\f\v][\s>]*+"  # the next line may be indented, or quoted in a mail
# PDFium puts U+FFFE for a hyphen and its line end. Scripts without spaces break with no hyphen.
_BREAK = f"[-\u2010\u00ad]{_LINE_END}|\ufffe\\s*+|[\r\n]\\s*+"
_FIRST_MARK: Final = 0x0300  # and the scripts without spaces come later

_compiled = cache(re.compile)  # a query need not wait for it


def broken_chunks(text: str) -> Iterator[Pieces]:
    """The start and end of each piece of each broken chunk, without the hyphens."""
    pieces: Pieces = []
    for end, resume in _breaks(text):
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


def _breaks(text: str) -> list[tuple[int, int]]:
    """The pattern is tried only where it may count, since its own search is ten times as slow."""
    found: list[tuple[int, int]] = []
    resume: i64 = 0
    before: i32 = 0
    for at in range(i64(len(text))):
        code: i32 = ord(text[at])
        start: i64 = -1
        if code == 0xFFFE or (before >= _FIRST_MARK and (code == 10 or code == 13)):
            start = at
        if (before == ord("-") or before == 0x2010 or before == 0xAD) and isspace(code):
            start = at - 1
        if start >= resume and (match := _compiled(_BREAK).match(text, start)):
            found.append(match.span())
            resume = match.end()
        before = code
    return found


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
