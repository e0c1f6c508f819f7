"""The preview: a long text of which only the visible rows are ever drawn."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import ClassVar

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from lisd.query.preview import Match, Preview
from lisd_cli.output import safe

_MATCH = Style(color="yellow", bold=True, underline=True)
_CURRENT = Style(reverse=True)
_LEAD = 2  # rows above a match
_LONGEST_WRAPPED = 100  # a longer line is a paragraph of its own


class Page(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("left,h", "app.focus('ways')", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(id="page")
        self._preview = Preview("")
        self._text = ""
        self._edges: list[int] = []  # where highlights start and end, in turn
        self._starts: list[int] = []  # of the matches
        self._current = 0
        self._rows: list[tuple[int, int]] = []

    @property
    def match(self) -> Match | None:
        """The one that the user has stepped to."""
        return self._preview.matches[self._current] if self._preview.matches else None

    def show(self, preview: Preview, again: bool = False) -> None:
        """The same preview leaves the page where it is, unless it is to start `again`."""
        if preview == self._preview and not again:
            return
        self._preview, self._current = preview, preview.current
        edges = [edge for span in preview.highlights for edge in span]
        cuts = sorted({0, *edges, *(match.start for match in preview.matches), len(preview.text)})
        pieces = [_plain(preview.text[start:end]) for start, end in pairwise(cuts)]
        moved = dict(zip(cuts, accumulate(map(len, pieces), initial=0), strict=True))
        self._text = "".join(pieces)
        self._edges = [moved[edge] for edge in edges]
        self._starts = [moved[match.start] for match in preview.matches]
        self._wrap()
        self._scroll(0)
        self._reveal()

    def next_match(self) -> int | None:
        """Step on, from the last back to the first. Matches that were scrolled past are skipped.

        If the next lies outside this preview, returns the position after which to ask for it.
        """
        if not self._starts:
            return None
        top = self.scroll_offset.y
        later = range(self._current + 1, len(self._starts))
        following = next((index for index in later if self._row_of(index) >= top), None)
        if following is None and not self._preview.is_whole:
            return self._preview.matches[-1].position
        self._current = following or 0
        self._reveal()
        return None

    def on_resize(self) -> None:
        self._wrap()

    def render_line(self, y: int) -> Strip:
        y, width, plain = y + self.scroll_offset.y, self.size.width, self.rich_style
        start, end = self._rows[y] if y < len(self._rows) else (0, 0)
        first, last = bisect_right(self._edges, start), bisect_right(self._edges, end)
        cuts = pairwise([start, *self._edges[first:last], end])
        current = bisect_right(self._edges, self._starts[self._current]) if self._starts else -1
        marked = plain + _MATCH
        segments = [
            Segment(
                self._text[a:b].replace("\n", " "),
                marked + _CURRENT if number == current else marked if number % 2 else plain,
            )
            for number, (a, b) in enumerate(cuts, first)
            if a < b
        ]
        return Strip(segments).adjust_cell_length(width, plain)

    def _wrap(self) -> None:
        width = max(self.scrollable_content_region.width, 2)
        self._rows = list(wrapped_rows(self._text, width))
        self.virtual_size = Size(width, len(self._rows))
        self.refresh()

    def _row_of(self, match: int) -> int:
        return bisect_right(self._rows, self._starts[match], key=lambda row: row[0]) - 1

    def _reveal(self) -> None:
        if self._starts:
            row, top = self._row_of(self._current), self.scroll_offset.y
            if not top <= row < top + self.size.height - 1:
                self._scroll(row - _LEAD)
        self.refresh()

    def _scroll(self, row: int) -> None:
        self.scroll_to(y=row, animate=False, immediate=True, force=True)


def _plain(text: str) -> str:
    return "\n".join(map(safe, re.split(r"\r\n|[\n\r\f\v]", text.replace("\t", "  "))))


def wrapped_rows(text: str, width: int) -> Iterator[tuple[int, int]]:
    """Each row's start and end. Text that was wrapped for a wider page flows together again."""
    if width < _LONGEST_WRAPPED:
        text = re.sub(rf"(?m)^(.{{{width + 1},{_LONGEST_WRAPPED}}})\n(?=\w)", r"\1 ", text)
    for match in re.finditer(rf"(.{{0,{width}}})(?:\n|\Z| +\n?)|(.{{{width}}})", text):
        start, row = match.start(), match[1] or match[2] or ""
        for part in [row] if row.isascii() or cell_len(row) <= width else chop_cells(row, width):
            yield start, start + len(part)
            start += len(part)
