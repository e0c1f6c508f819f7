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

from lisd.query.results import Preview
from lisd_cli.output import safe

_MATCH = Style(color="yellow", bold=True, underline=True)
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
        self._preview = Preview("", ())
        self._text = ""
        self._edges: list[int] = []  # where matches start and end, in turn
        self._rows: list[tuple[int, int]] = []

    def show(self, preview: Preview) -> None:
        if preview == self._preview:
            return
        self._preview = preview
        cuts = [0, *(edge for match in preview.highlights for edge in match), len(preview.text)]
        pieces = [_plain(preview.text[start:end]) for start, end in pairwise(cuts)]
        self._text = "".join(pieces)
        self._edges = list(accumulate(map(len, pieces[:-1])))
        self._wrap()
        first = next(self._match_rows(), 0)
        self._scroll(first - _LEAD if first >= self.size.height - 1 else 0)

    def next_match(self) -> None:
        """Go to the first match below the visible rows, and from the last back to the first."""
        rows, below = list(self._match_rows()), self.scroll_offset.y + self.size.height
        if rows:
            self._scroll(next((row for row in rows if row >= below), rows[0]) - _LEAD)

    def on_resize(self) -> None:
        self._wrap()

    def render_line(self, y: int) -> Strip:
        y, width, plain = y + self.scroll_offset.y, self.size.width, self.rich_style
        start, end = self._rows[y] if y < len(self._rows) else (0, 0)
        first, last = bisect_right(self._edges, start), bisect_right(self._edges, end)
        cuts = pairwise([start, *self._edges[first:last], end])
        segments = [
            Segment(self._text[a:b].replace("\n", " "), plain + _MATCH if number % 2 else plain)
            for number, (a, b) in enumerate(cuts, first)
            if a < b
        ]
        return Strip(segments).adjust_cell_length(width, plain)

    def _wrap(self) -> None:
        width = max(self.scrollable_content_region.width, 2)
        self._rows = list(wrapped_rows(self._text, width))
        self.virtual_size = Size(width, len(self._rows))
        self.refresh()

    def _match_rows(self) -> Iterator[int]:
        for start in self._edges[::2]:
            yield bisect_right(self._rows, start, key=lambda row: row[0]) - 1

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
