"""Putting a text and its outline together."""

# mypyc: compile

from bisect import bisect_left
from collections.abc import Sequence

from lisd.model.values import Outline, Section, Span
from lisd.readers.technical import technical_spans


def outline_of(
    text: str,
    not_prose: Sequence[Span] = (),
    headings: Sequence[Span] = (),
    sections: Sequence[Section] = (),
) -> Outline:
    """The spans may overlap, in any order. URLs, addresses, paths and code join `not_prose`."""
    spans = _merged(not_prose)
    for start, end in gaps(spans, len(text)):
        spans += technical_spans(text, start, end)
    return Outline(tuple(sections), tuple(_merged(spans)), tuple(_merged(headings)))


def gaps(spans: Sequence[Span], length: int) -> list[Span]:
    """What these spans, which are in order, leave of a text of that length."""
    found: list[Span] = []
    position = 0
    for start, end in spans:
        if start > position:
            found.append((position, start))
        position = max(position, end)
    if position < length:
        found.append((position, length))
    return found


def is_within(spans: Sequence[Span], position: int) -> bool:
    """Whether one of the spans, which are in order, holds the character there."""
    before = bisect_left(spans, (position + 1, 0))
    return before > 0 and position < spans[before - 1][1]


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    reached = -1
    for start, end in sorted(spans):
        if start >= end or end <= reached:
            continue
        if start <= reached:
            merged[-1] = merged[-1][0], end
        else:
            merged.append((start, end))
        reached = end
    return merged


class TextBuilder:
    """A text that grows at its end. It adds no space or line break of its own."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[str] = []
        self._not_prose: list[Span] = []
        self._headings: list[Span] = []
        self._sections: list[Section] = []

    def add(self, text: str) -> None:
        self._pieces.append(text)
        self.length += len(text)

    def add_not_prose(self, text: str) -> None:
        self.add(text)
        self.mark_not_prose(self.length - len(text))

    def add_heading(self, text: str) -> None:
        self.add(text)
        self.mark_heading(self.length - len(text))

    def add_outlined(self, text: str, outline: Outline, within: str = "") -> None:
        """Add what another reader gave. Given `within`, its sections become "WITHIN, page 2"."""
        shift = self.length
        for section in outline.sections if within else ():
            self._sections.append(Section(section.start + shift, f"{within}, {section.label}"))
        self._not_prose += [(start + shift, end + shift) for start, end in outline.not_prose]
        self._headings += [(start + shift, end + shift) for start, end in outline.headings]
        self.add(text)

    def mark_not_prose(self, start: int) -> None:
        """Mark all that was added since `length` was `start`."""
        self._not_prose.append((start, self.length))

    def mark_heading(self, start: int) -> None:
        self._headings.append((start, self.length))

    def start_section(self, label: str, page: int = 0) -> None:
        self._sections.append(Section(self.length, label, page))

    def finish(self) -> tuple[str, Outline]:
        text = "".join(self._pieces)
        return text, outline_of(text, self._not_prose, self._headings, self._sections)
