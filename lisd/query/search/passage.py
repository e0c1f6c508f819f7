# mypyc: compile
"""A passage of a text, set on one line."""

from typing import Final

from librt.strings import StringWriter, isspace
from librt.vecs import append, vec
from mypy_extensions import i32, i64

from lisd.model.values import Span

WIDTH: Final = 150  # two rows of a terminal
MOST_WIDTH: Final = 230  # three, if the matches need them
_LEAD: Final = 40  # characters before the first match
_LEAST_LEAD: Final = 15
_LAST_WORD: Final = 12  # room left for the word that is being written

Highlights = tuple[Span, ...]


def passage(
    text: str, focus: Span, words: list[Span], earliest: i64, has_more_before: bool
) -> tuple[str, Highlights]:
    """Whole words around the `focus`, none before `earliest`, and where `words` stand in them."""
    first: i64 = max(focus[0], earliest)
    last: i64 = focus[1]
    lead = max(min(_LEAD, WIDTH - _LAST_WORD - (last - first)), _LEAST_LEAD)
    start = max(first - lead, earliest)
    while earliest < start < first and not isspace(ord(text[start - 1])):
        start += 1
    line = StringWriter()
    if has_more_before or text[max(earliest, start - _LEAD) : start].strip():
        line.write("… ")
    places = vec[i64](capacity=2 * WIDTH)  # in the line, of each character from `start` on
    spaced = True
    for position in range(start, i64(len(text))):
        code = ord(text[position])
        is_space = isspace(code)
        width = WIDTH if position >= last + _LAST_WORD * (not is_space) else MOST_WIDTH
        if len(line) >= (width - _LAST_WORD if is_space and not spaced else width):
            line.write("" if text[position : position + _LEAD].isspace() else " …")
            break
        places = append(places, len(line))
        if not (is_space and spaced):
            line.append(i32(32 if is_space else code))
        spaced = is_space
    shown = [
        (int(places[begin - start]), int(places[min(end - start, len(places)) - 1]) + 1)
        for begin, end in words
        if start <= begin < start + len(places)
    ]
    return line.getvalue().rstrip(), merged(shown)


def merged(spans: list[Span]) -> Highlights:
    """In order, and without overlaps."""
    kept: list[Span] = []
    for start, end in sorted(spans) if len(spans) > 1 else spans:
        if kept and start <= kept[-1][1]:
            kept[-1] = kept[-1][0], max(end, kept[-1][1])
        else:
            kept.append((start, end))
    return tuple(kept)
