"""Text to words, for documents and queries alike.

A word is case-folded and in compatibility form, and keeps its accents. It is never empty and
holds no whitespace or NUL. A query that reads as several words is matched as a phrase, so
`ann@example.org` and `图书馆` need no kinds of their own.
"""

# mypyc: compile

from collections.abc import Iterable, Iterator
from sys import intern
from typing import Final

from mypy_extensions import i64

from lisd.text.breaks import Pieces, broken_chunks, is_one_word
from lisd.text.characters import fold, gaps_shown, origins, plain
from lisd.text.readings import Span, main_reading, other_readings

__all__ = ["analyse", "fold", "spans", "words"]

Analysis = tuple[list[str], list[list[str]]]

_CONTEXT = 6  # words on each side of a line break that a phrase can span in the other reading
_EDGES = "\"$%'()*,-./:;<>[]"  # they change no reading at either end of a chunk
_LONGEST_REMEMBERED = 48
_MOST_REMEMBERED = 100_000
_remembered: Final[dict[str, Analysis]] = {}


def words(text: str) -> list[str]:
    """The main reading, in order.

    >>> words("Gödel's boundary-layer in C++")
    ['gödel', 's', 'boundary', 'layer', 'in', 'c++']
    """
    return analyse(text)[0]


def analyse(text: str) -> Analysis:
    """The main reading, and runs of other readings, which callers must not change.

    Other readings are to be found, with phrases matching inside a run, but not to be key terms.

    >>> analyse("e-mail getName")
    (['e', 'mail', 'getname'], [['email'], ['get', 'name']])
    """
    main: list[str] = []
    others: list[list[str]] = []
    rivals: list[tuple[int, int, list[str]]] = []
    position = 0
    for pieces in broken_chunks(text):
        _read(text[position : pieces[0][0]], main, others)
        position = pieces[-1][1]
        parts = [text[start:end] for start, end in pieces]
        joined, split = "".join(parts), " ".join(parts)
        likelier, other = (joined, split) if is_one_word(parts) else (split, joined)
        first = len(main)
        rival: list[str] = []
        _read(likelier, main, others)
        _read(other, rival, others)
        rivals.append((first, len(main), rival))
    _read(text[position:], main, others)
    for first, last, rival in rivals:
        others.append(main[max(first - _CONTEXT, 0) : first] + rival + main[last : last + _CONTEXT])
    return main, others


def _read(text: str, main: list[str], others: list[list[str]]) -> None:
    for chunk in text.split():
        word = _simple_word(chunk)
        if word:
            main.append(word)
        else:
            core = chunk.strip(_EDGES)
            reading, runs = _remembered.get(core) or _remember(core)
            main.extend(reading)
            others.extend(runs)


def _simple_word(chunk: str) -> str:
    """The chunk's word, if it is one ASCII word with no other reading, as most are. Else ""."""
    end: i64 = len(chunk)
    if end > 1 and (ord(chunk[end - 1]) == ord(",") or ord(chunk[end - 1]) == ord(".")):
        end -= 1
    small: i64 = 0
    capitals: i64 = 0
    digits: i64 = 0
    for at in range(end):
        code: i64 = ord(chunk[at])
        if ord("a") <= code <= ord("z"):
            small += 1
        elif ord("A") <= code <= ord("Z") and small == 0:
            capitals += 1
        elif ord("0") <= code <= ord("9"):
            digits += 1
        else:
            return ""
    if 0 < digits < end or (small > 0 and capitals > 1):
        return ""
    word = chunk if end == len(chunk) else chunk[:end]
    return word.lower() if capitals > 0 else word


def _remember(chunk: str) -> Analysis:
    simple = _simple_word(chunk)
    if simple:
        return [simple], []
    text = plain(chunk)
    runs = [_only_words(run) for run in other_readings(text)]
    gapped = gaps_shown(chunk).strip()
    if " " in gapped:
        runs.append(_only_words(main_reading(plain(gapped))))
    analysis = _only_words(main_reading(text)), [run for run in runs if run]
    if len(chunk) <= _LONGEST_REMEMBERED:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[chunk] = analysis
    return analysis


def _only_words(run: Iterable[Span]) -> list[str]:
    return [intern(span[2]) for span in run]  # shared strings keep a long text's reading small


def spans(text: str) -> Iterator[Span]:
    """(start, end, word) for the words of every reading, chunk by chunk. Spans may overlap."""
    position = 0
    for pieces in broken_chunks(text):
        yield from _unbroken_spans(text, position, pieces[0][0])
        found = set(_joined_spans(text, pieces))
        for start, end in pieces:
            found.update(_chunk_spans(text[start:end], start))
        yield from sorted(found)
        position = pieces[-1][1]
    yield from _unbroken_spans(text, position, len(text))


def _unbroken_spans(text: str, start: int, end: int) -> Iterator[Span]:
    for chunk in text[start:end].split():
        start = text.index(chunk, start)
        yield from _chunk_spans(chunk, start)
        start += len(chunk)


def _joined_spans(text: str, pieces: Pieces) -> Iterator[Span]:
    places = [place for start, end in pieces for place in range(start, end)]
    for start, end, word in _chunk_spans("".join(text[a:b] for a, b in pieces), 0):
        yield places[start], places[end - 1] + 1, word


def _chunk_spans(chunk: str, offset: int) -> list[Span]:
    simple = _simple_word(chunk)
    if simple:
        return [(offset, offset + len(simple), simple)]
    text = plain(chunk)
    found = _located(chunk, [main_reading(text), *other_readings(text)])
    gapped = gaps_shown(chunk)
    if " " in gapped.strip():
        found += _located(gapped, [main_reading(plain(gapped))])
    return sorted({(offset + start, offset + end, word) for start, end, word in found})


def _located(chunk: str, runs: list[Iterable[Span]]) -> list[Span]:
    """Spans of the chunk's plain form, as spans of the chunk."""
    found = [span for run in runs for span in run]
    if plain(chunk) == chunk:
        return found
    places = origins(chunk)
    last = len(places) - 1
    located = []
    for start, end, word in found:
        start, end = min(start, last - 1), min(end, last)
        while places[end] == places[end - 1]:  # a word can end inside a ligature or a fraction
            end += 1
        located.append((places[start], places[end], word))
    return located
