"""Text to words, for documents and queries alike.

A word is case-folded and in compatibility form, and keeps its accents. It is never empty and
holds no whitespace or NUL. A query that reads as several words is matched as a phrase, so
`ann@example.org` and `图书馆` need no kinds of their own.
"""

# mypyc: compile

from collections.abc import Iterator
from typing import Final

from librt.strings import StringWriter, isspace, tolower
from mypy_extensions import i64

from lisd.text.breaks import Pieces, broken_chunks, is_one_word
from lisd.text.characters import UNSPACED, fold, gaps_shown, origins, plain, shape
from lisd.text.prose import Flags, inner_flags
from lisd.text.readings import Span, main_reading, readings, simple_word_end

__all__ = ["GAP", "PIECES", "analyse", "fold", "phrase_text", "spans", "words"]

Analysis = tuple[str, str]
_Chunk = tuple[str, str, bytes]  # its analysis, and the flags of its main reading

GAP: Final = "\0 "  # starts a run of words, which no phrase may reach across
PIECES: Final = "\2 "  # the same, for a run that only a change of case parts: `get name`

_CONTEXT: Final = (
    6  # words on each side of a line break that a phrase can span in the other reading
)
_EDGES: Final = "\"$%'()*,-./:;<>[]"  # they change no reading at either end of a chunk
_LONGEST_REMEMBERED: Final = 48
_MOST_REMEMBERED = 100_000
_remembered: Final[dict[str, _Chunk]] = {}


def words(text: str) -> list[str]:
    """The main reading, in order.

    >>> words("Gödel's boundary-layer in C++")
    ['gödel', 's', 'boundary', 'layer', 'in', 'c++']
    """
    return analyse(text)[0].split()


def phrase_text(phrase: list[str], joined: list[bool]) -> str:
    """A text that reads as these words. `joined` says which of them follow a hyphen.

    >>> phrase_text(["x", "ray", "tube"], [False, True, False])
    'x-ray tube'
    >>> phrase_text(["图书", "书馆"], [False, False])
    '图书馆'
    """
    text = phrase[0]
    for before, word, is_joined in zip(phrase, phrase[1:], joined[1:], strict=False):
        shared = word[: shape(word).rfind(UNSPACED)] if shape(word).count(UNSPACED) > 1 else ""
        if shared and before.endswith(shared):
            text += word[len(shared) :]
        else:
            text += ("-" if is_joined else "'" if before == "d" else " ") + word  # taux d'intérêt
    return text


def analyse(text: str, flags: Flags | None = None) -> Analysis:
    r"""The main reading, and runs of other readings. A space follows each word.

    Other readings are to be found, with phrases matching inside a run, but not to be key terms.
    These are strings, since an object for each word would cost more than finding it.
    The `flags` of this text, if given, are told of each word of the main reading.

    >>> analyse("e-mail getName")
    ('e mail getname ', '\x00 email \x02 get name ')
    """
    main, others = StringWriter(), StringWriter()
    rivals: list[tuple[int, int, str]] = []
    position = 0
    for pieces in broken_chunks(text):
        _read(text, position, pieces[0][0], main, others, flags)
        position = pieces[-1][1]
        parts = [text[start:end] for start, end in pieces]
        joined, split = "".join(parts), " ".join(parts)
        likelier, other = (joined, split) if is_one_word(parts) else (split, joined)
        first, rival = len(main), StringWriter()
        inner = Flags(likelier)
        _read(likelier, 0, len(likelier), main, others, inner)
        _read(other, 0, len(other), rival, others, None)
        if flags is not None:
            flags.add_chunk(pieces[0][0], position, inner.as_one_chunk())
        rivals.append((first, len(main), rival.getvalue()))
    _read(text, position, len(text), main, others, flags)
    reading = main.getvalue()
    for start, end, middle in rivals:
        others.write(GAP + _in_context(reading, start, end, middle))
    return reading, others.getvalue()


def _in_context(reading: str, start: int, end: int, middle: str) -> str:
    """The words around a stretch of a reading, with others in its place."""
    first, last = start, end
    for _ in range(_CONTEXT):
        first = reading.rfind(" ", 0, max(first - 1, 0)) + 1
        last = reading.find(" ", last) + 1 or last
    return reading[first:start] + middle + reading[end:last]


def _read(
    text: str, start: i64, stop: i64, main: StringWriter, others: StringWriter, flags: Flags | None
) -> None:
    while start < stop:
        end = start
        while end < stop and not isspace(ord(text[end])):
            end += 1
        word_end = simple_word_end(text, start, end)
        if word_end > start:
            for at in range(start, word_end):
                main.append(tolower(ord(text[at])))
            main.append(ord(" "))
            if flags is not None:
                flags.add_word(start, word_end)
        elif end > start:
            chunk = text[start:end].strip(_EDGES)
            reading, runs, inner = _remembered.get(chunk) or _remember(chunk)
            main.write(reading)
            others.write(runs)
            if flags is not None:
                flags.add_chunk(start, end, inner)
        start = end + 1


def _simple_word(chunk: str) -> str:
    return chunk[: simple_word_end(chunk, 0, len(chunk))].lower()


def _remember(chunk: str) -> _Chunk:
    simple = _simple_word(chunk)
    if simple:
        return simple + " ", "", inner_flags(chunk, [(0, len(simple), simple)])
    text = plain(chunk)
    main, runs = readings(text)
    if text != chunk and " " in (gapped := gaps_shown(chunk).strip()):
        runs.append(main_reading(plain(gapped)))
    others = "".join(
        [(PIECES if _is_pieces(run) else GAP) + _only_words(run) for run in runs if run]
    )
    analysis = _only_words(main), others, inner_flags(text, main)
    if len(chunk) <= _LONGEST_REMEMBERED:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[chunk] = analysis
    return analysis


def _is_pieces(run: list[Span]) -> bool:
    """Whether two of its words touch, with letters that have case on both sides."""
    for at in range(1, len(run)):
        left, right = run[at - 1], run[at]
        if left[1] == right[0] and left[2][-1].islower() and right[2][0].islower():
            return True
    return False


def _only_words(run: list[Span]) -> str:
    found = StringWriter()
    for span in run:
        found.write(span[2])
        found.append(ord(" "))
    return found.getvalue()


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
    main, others = readings(plain(chunk))
    found = _located(chunk, [main, *others])
    gapped = gaps_shown(chunk)
    if " " in gapped.strip():
        found += _located(gapped, [main_reading(plain(gapped))])
    return sorted({(offset + start, offset + end, word) for start, end, word in found})


def _located(chunk: str, runs: list[list[Span]]) -> list[Span]:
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
