"""The lists of hits and of ways on. Their rows are `Content`, which is never read as markup."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.strip import Strip
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from lisd.query.results import Answer, Hit, Refinement, Way
from lisd_cli.answers import copies_note, heading, with_twins
from lisd_cli.output import safe

T = TypeVar("T")

_CURSOR = Style(color="default", dim=False, reverse=True)


class Rows(OptionList, Generic[T]):
    """A list whose rows stand for items. A click moves the cursor, and a double click selects."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]
    CLICKS: ClassVar[int] = 2
    KEEPS_CURSOR: ClassVar[bool] = False  # while the focus is elsewhere

    items: Sequence[T | None] = ()  # None for a heading

    @property
    def item(self) -> T | None:
        return None if self.highlighted is None else self.items[self.highlighted]

    def fill(self, rows: Iterable[tuple[T | None, Content]], cursor: int = 0) -> None:
        """The cursor goes to the first item from that row on, or else to the last."""
        rows = list(rows)
        self.items = [item for item, _ in rows]
        self.set_options(Option(text, disabled=item is None) for item, text in rows)
        usable = [row for row, item in enumerate(self.items) if item is not None]
        if usable:
            self.highlighted = next((row for row in usable if row >= cursor), usable[-1])

    def render_line(self, y: int) -> Strip:
        """The cursor is in reverse video, which suits any terminal but which CSS cannot give."""
        strip = super().render_line(y)
        if self.highlighted is None or not (self.has_focus or self.KEEPS_CURSOR):
            return strip
        if not any(s.style and s.style.meta.get("option") == self.highlighted for s in strip):
            return strip
        return Strip(Segment.apply_style(strip, post_style=_CURSOR), strip.cell_length)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        row = event.style.meta.get("option", len(self.items))
        if row < len(self.items) and self.items[row] is not None:
            self.highlighted = row
            if event.chain == self.CLICKS:
                self.action_select()


class Hits(Rows[Hit]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("left,h", "app.focus('ways')", show=False)]
    KEEPS_CURSOR = True

    def show(self, answer: Answer, address: str, cursor: int) -> None:
        """With the cursor on the document at `address`, or if that is not listed, on `cursor`."""
        addresses = [hit.address for hit in answer.documents]
        rows = [(hit, _hit_row(hit)) for hit in answer.documents]
        self.fill(rows, addresses.index(address) if address in addresses else cursor)

    def action_cursor_up(self) -> None:
        """Above the first hit is the query."""
        if self.highlighted:
            super().action_cursor_up()
        else:
            self.screen.set_focus(self.screen.query_one("#query"))

    def action_cursor_down(self) -> None:
        if self.highlighted != len(self.items) - 1:
            super().action_cursor_down()


def _hit_row(hit: Hit) -> Content:
    name = os.path.basename(hit.path)
    return Content.assemble(
        safe(hit.title[:200]),
        (f"  {copies_note(hit)}" if hit.copies else "", "ansi_cyan"),
        (f"  {safe(', '.join(hit.tags)[:200])}" if hit.tags else "", "ansi_green"),
        (f"  {safe(name)}" if name != hit.title else "", "dim"),
    )


class Ways(Rows[Refinement | Way]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Step"),
        Binding("minus,x", "app.step_without", "Not"),
        Binding("space", "mark", "Or", key_display="␣"),
        Binding("plus,m", "app.more_steps", show=False),
        Binding("right,l", "app.focus('hits')", show=False),
    ]
    CLICKS = 1

    _answer = Answer("", 0, ())
    _marked: tuple[str, ...] = ()  # steps to be joined by OR

    def show(self, answer: Answer, cursor: int) -> None:
        offered = {step.add for step in answer.refinements if answer.query == self._answer.query}
        self._marked = tuple(add for add in self._marked if add in offered)
        self._answer = answer
        self.fill(self._rows(), cursor)

    @property
    def steps(self) -> tuple[str, ...]:
        """The marked refinements and the one under the cursor; none if that is another way."""
        return (*self._marked, self.item.add) if isinstance(self.item, Refinement) else ()

    def action_mark(self) -> None:
        if isinstance(step := self.item, Refinement):
            others = tuple(add for add in self._marked if add != step.add)
            self._marked = others if step.add in self._marked else (*others, step.add)
            offset = self.scroll_y
            self.fill(self._rows(), self.highlighted or 0)
            self.scroll_y = offset

    def on_resize(self) -> None:
        self.fill(self._rows(), self.highlighted or 0)

    def _rows(self) -> Iterator[tuple[Refinement | Way | None, Content]]:
        answer = self._answer
        sections: list[tuple[str, Sequence[Refinement | Way]]] = [
            ("Respelt", answer.respellings),
            *((title, list(steps)) for title, steps in groupby(answer.refinements, heading)),
            ("Broader" if answer.count else "Parts that match", answer.broader),
            ("Nearby", answer.nearby),
        ]
        digits = max((len(f"{way.count:,}") for _, ways in sections for way in ways), default=0)
        room = max(self.scrollable_content_region.width - digits - 1, 10)
        for title, ways in sections:
            if ways:
                yield None, Content.styled(safe(title), "bold")
            for way in ways:
                mark = "OR " if isinstance(way, Refinement) and way.add in self._marked else ""
                name = mark + safe(_name(way, room - len(mark)))
                lines = textwrap.wrap(name, room, max_lines=3, placeholder=" …")
                text = f"\n{'':{digits + 1}}".join(lines)
                yield way, Content.assemble((f"{way.count:{digits},} ", "ansi_cyan"), text)


def _name(way: Refinement | Way, room: int) -> str:
    if isinstance(way, Way):
        return way.query or "everything"
    return "none of these topics" if way.kind == "rest" else with_twins(way, room)
