"""Keeping what one document costs the writer within bounds.

Each distinct word costs the writer time, in which nobody else can write. A table of numbers, a log
or encoded data has millions, and nobody looks for them all.
"""

from dataclasses import replace

from lisd.ingest.extracting.analysis import Analysis, analysis_of
from lisd.model.reasons import Cause, Reason
from lisd.model.values import Outline
from lisd.readers.content import Content
from lisd.text.words import analyse

MOST_WORDS = 100_000  # distinct ones; a long novel has 25,000
MOST_CHARACTERS = 16 << 20  # the rest of a longer text is kept only as its distinct words
_STEP = 1 << 15  # characters
_HARMLESS = 3 * MOST_WORDS  # characters, in which so many distinct words have no room


def analysed(content: Content, name: str) -> tuple[Content, Analysis, Reason | None]:
    """As much of it as is indexed, and why that is not all. `name` is as for `analysis_of`."""
    length = len(content.text) + len(content.aside)
    if length <= MOST_CHARACTERS // 3:  # a longer text most likely has too many words
        analysis = analysis_of(content, name)
        if length <= _HARMLESS or len(set(b"".join(analysis.spellings).split())) < MOST_WORDS:
            return content, analysis, None
    content, reason = _abridged(content)
    return content, analysis_of(content, name), reason


def _abridged(content: Content) -> tuple[Content, Reason | None]:
    text, aside = content.text, content.aside
    met: set[str] = set()
    end, late = _take(text, met)
    aside_end, _ = _take(aside[:MOST_CHARACTERS], met)
    if end == len(text) <= MOST_CHARACTERS and aside_end == len(aside):
        return content, None
    if end < len(text) or aside_end < len(aside):
        why = f"it has over {MOST_WORDS:,} distinct words, so only its beginning is indexed"
    else:
        why = f"past its first {MOST_CHARACTERS >> 20} MiB, its words are found but not its phrases"
    end = min(end, MOST_CHARACTERS)
    aside, outline = " ".join([aside[:aside_end], *late]), _up_to(content.outline, end)
    shorter = replace(content, text=text[:end], aside=aside, outline=outline)
    return shorter, Reason(Cause.ABRIDGED, why)


def _take(text: str, met: set[str]) -> tuple[int, list[str]]:
    """Where the limit is reached, and the words that first come after MOST_CHARACTERS."""
    start, late = 0, []
    while start < len(text) and len(met) < MOST_WORDS:
        end = start + _STEP
        end = text.find("\n", end, end + _STEP) + 1 or text.find(" ", end, end + _STEP) + 1 or end
        new = set(" ".join(analyse(text[start:end])).split()) - met
        met |= new
        if end > MOST_CHARACTERS:
            late += sorted(new)
        start = end
    return min(start, len(text)), late


def _up_to(outline: Outline, end: int) -> Outline:
    sections = tuple(section for section in outline.sections if section.start < end)
    not_prose, headings = (
        tuple((start, min(stop, end)) for start, stop in spans if start < end)
        for spans in (outline.not_prose, outline.headings)
    )
    return Outline(sections, not_prose, headings)
