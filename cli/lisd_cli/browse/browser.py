"""The main screen: a query, its hits, its ways on, and a preview."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Footer, Input, Static

from lisd.library import Library
from lisd.model.errors import LisdError
from lisd.query.preview import Match, Preview
from lisd.query.results import Answer, Hit, Refinement, Way
from lisd_cli.browse.background import Background
from lisd_cli.browse.dialogs import Change, Help, TagDialog, TextBox
from lisd_cli.browse.lists import Hits, Ways
from lisd_cli.browse.opener import edit_hit, open_hit
from lisd_cli.browse.page import Page
from lisd_cli.browse.sorting import SortDialog
from lisd_cli.browse.subject import SubjectDialog
from lisd_cli.browse.typeahead import TypeaheadApp
from lisd_cli.output import empty_library, plural, safe, short_path

_FIRST_HITS = 50  # doubled whenever the end of the list comes into view
_MORE_STEPS = 25  # of each kind, added whenever more are asked for
_POLL_SECONDS = 0.5
_PATIENCE_SECONDS = 0.3


@dataclass(frozen=True, slots=True)
class Position:
    """A query, and where the cursors are in its answer."""

    query: str
    typed: bool = False
    limit: int = _FIRST_HITS
    address: str = ""
    hit: int = 0
    way: int = 0
    offset: int = 0  # hits that are not listed


@dataclass(frozen=True, slots=True)
class View:
    """How every answer is laid out, whatever its query."""

    sort: str | None = None
    reverse: bool = False
    steps: int | None = None


class Browser(TypeaheadApp, inherit_bindings=False):
    CSS_PATH = "data/browse.tcss"
    TITLE = "lisd browse"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (150, "wide")]  # noqa: RUF012
    # A letter works outside the query, and its alternative everywhere. The footer shows which.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "edit_query", "Query"),
        Binding("u,ctrl+up,alt+up", "up", "Up"),
        Binding("escape,b,backspace,alt+left", "step_back", "Back"),
        Binding("o,ctrl+o", "open", "Open"),
        Binding("e", "edit", "Edit", show=False),
        Binding("t,ctrl+t", "tag", "Tag"),
        Binding("n,ctrl+n", "next_match", "Next match", show=False),
        Binding("s,ctrl+s", "sort", "Sort", show=False),
        Binding("r,ctrl+r", "reverse", "Reverse", show=False),
        Binding("question_mark,f1", "help", "Keys"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+q", "quit", "Quit", priority=True),  # in a dialog too
        Binding("ctrl+c", "quit", show=False, priority=True),
        Binding("down", "leave_query", show=False),
    ]

    def __init__(
        self, background: Background, query: str = "", view: View | None = None, offset: int = 0
    ) -> None:
        super().__init__(ansi_color=True)  # or else NO_COLOR would draw black on black
        self.theme = "ansi-dark"  # the terminal's own colours, whether dark or light
        self.animation_level = "none"
        self.answer = Answer("", 0, ())
        self._background = background
        self._shown = self._wanted = Position(safe(query), offset=offset)
        self._view = view or View()
        self._history: list[Position] = []
        self._editing = False  # all the keys of one edit are one step back
        self._has_message = False  # the status line says something that a renewal must leave
        self._version: object = None
        self._first_count = 0  # of this query, to tell how many documents have arrived since
        self._previewed: Hit | None = None
        self._field = TextBox("Type a query", id="query")
        self._count, self._status = Static(id="count"), Static(id="status")
        self._hits, self._ways = Hits(id="hits"), Ways(id="ways")
        self._facts, self._page = Static(id="facts"), Page()
        self._frame = Vertical(self._facts, self._page, id="preview")

    def compose(self) -> ComposeResult:
        yield Horizontal(Static("❯", id="prompt"), self._field, self._count, id="top")
        yield self._status
        yield Horizontal(self._ways, Container(self._hits, self._frame, id="documents"))
        yield Footer()

    def on_mount(self) -> None:
        self._ways.border_title, self._hits.border_title = "Ways on", "Hits"
        self._go(self._wanted)
        self.watch(self._hits, "scroll_y", self._extend, init=False)
        self.set_interval(_POLL_SECONDS, self._notice_changes)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if len(self.screen_stack) > 1:
            return action == "quit"
        return action != "edit_query" or self.focused is not self._field

    # Moving

    def action_edit_query(self) -> None:
        self.set_focus(self._field)

    @on(Input.Changed, "#query")
    def _typed(self) -> None:
        if self._field.value != self._wanted.query:
            if not self._editing:
                self._history.append(self._here())
            self._go(Position(self._field.value, typed=True))
            self._editing = True

    @on(Input.Blurred, "#query")
    def _left_query(self) -> None:
        self._editing = False

    @on(Input.Submitted, "#query")
    def action_leave_query(self) -> None:
        self.set_focus(self._hits if self.answer.count else self._ways)

    @on(Ways.OptionSelected, "#ways")
    def _take_way(self) -> None:
        if isinstance(way := self._ways.item, Way):
            self._step(way.query)
        else:
            self._narrow(negated=False)

    def action_step_without(self) -> None:
        self._narrow(negated=True)

    def _narrow(self, negated: bool) -> None:
        if steps := self._ways.steps:
            with self._failures():
                library = self._background.library
                self._step(library.narrowed(self.answer.query, *steps, negated=negated))

    def action_up(self) -> None:
        if self.answer.broader:
            self._step(self.answer.broader[0].query)

    def action_step_back(self) -> None:
        if self._history:
            self._go(self._history.pop())

    def _step(self, query: str) -> None:
        if query != self._wanted.query:
            self._history.append(self._here())
            self._go(Position(query))

    def _here(self) -> Position:
        hit, way = self._hits.highlighted or 0, self._ways.highlighted or 0
        address = self._hits.item.address if self._hits.item else ""
        return replace(self._shown, address=address, hit=hit, way=way)

    def _go(self, place: Position) -> None:
        self._wanted, self._editing = place, False
        if self._field.value != place.query:
            self._field.value = place.query
            self._field.action_end()
        self._search(place)

    # The order of the hits, and the number of steps

    @work(exclusive=True, group="fields")
    async def action_sort(self) -> None:
        with self._failures():
            fields = await self._background.read(lambda library: library.fields())
            names = [field.name for field in fields]
            self.push_screen(SortDialog(names, self._view.sort or ""), self._sort_by)

    def _sort_by(self, field: str | None) -> None:
        if field is not None:
            self._reorder(replace(self._view, sort=field or None, reverse=False))

    def action_reverse(self) -> None:
        self._reorder(replace(self._view, reverse=not self._view.reverse))

    def _reorder(self, view: View) -> None:
        self._view = view
        self._go(Position(self._wanted.query, self._wanted.typed))

    def action_more_steps(self) -> None:
        self._view = replace(self._view, steps=(self._view.steps or 0) + _MORE_STEPS)
        self._go(self._here())

    # Asking the library

    @work(exclusive=True, group="query")
    async def _search(self, place: Position, again: bool = False) -> None:
        """`again` renews the answer that is on the screen, and disturbs nothing else."""
        view = self._view

        def ask(library: Library) -> tuple[object, Answer, bool]:
            version = library.version
            query = library.unfinished(place.query) if place.typed else place.query
            answer = library.query(
                query,
                limit=place.limit,
                steps=view.steps,
                sort=view.sort,
                reverse=view.reverse,
                offset=place.offset,
                fold=True,
            )
            return version, answer, not (answer.count or library.count())

        slow = self.set_timer(_PATIENCE_SECONDS, lambda: self._say("Searching…"), pause=again)
        with self._failures():
            try:
                self._version, answer, empty = await self._background.read(ask)
            finally:
                slow.stop()
            self.answer = answer
            if again:
                self._shown = replace(self._here(), limit=place.limit)
            else:
                self._shown, self._first_count = place, answer.count
            self._draw(again)
            if not (again and self._has_message):
                self._describe(empty)

    def _draw(self, again: bool) -> None:
        answer, place = self.answer, self._shown
        new = answer.count - self._first_count
        arrived = f"+{new:,} " if new > 0 else "", "bold ansi_green"
        self._count.update(
            Content.assemble(arrived, plural(answer.count, "document")), layout=False
        )
        offsets = self._hits.scroll_y, self._ways.scroll_y
        self._hits.show(answer, place.address, place.hit)
        self._ways.show(answer, place.way)
        if again:
            self._hits.scroll_y, self._ways.scroll_y = offsets
        self._preview(self._hits.item)
        self.call_after_refresh(self._extend)

    def _describe(self, empty: bool) -> None:
        answer = self.answer
        if empty:
            self._say(empty_library(self._background.library.path), "bold")
        elif not answer.count:
            blame = f" Fails on {'  '.join(answer.blame)}" if answer.blame else ""
            self._say(f"No hits.{blame}", "ansi_yellow")
        else:
            parts = [f"Showing {answer.query}"] if answer.query != self._shown.query else []
            parts += [f"By {self._view.sort}"] if self._view.sort else []
            parts += ["Reversed"] if self._view.reverse else []
            parts += [f"From hit {self._shown.offset + 1:,}"] if self._shown.offset else []
            parts += [f"All have {' '.join(answer.shared)}"] if answer.shared else []
            self._say("  ·  ".join(parts))
        self._has_message = False

    def _say(self, text: str, style: str = "dim") -> None:
        self._has_message = True
        self._status.update(Content.styled(safe(text), style), layout=False)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (LisdError, OSError) as error:
            self._say(str(error), "bold ansi_red")

    def _renew(self, limit: int) -> None:
        if not any(w.group == "query" and not w.is_finished for w in self.workers):
            self._search(replace(self._shown, limit=limit), again=True)

    def _extend(self) -> None:
        near_end = self._hits.max_scroll_y - self._hits.scroll_y < self._hits.size.height
        listed = len(self.answer.documents)  # fewer than the hits, if some are copies
        if near_end and self._shown.limit == listed < self.answer.count - self._shown.offset:
            self._renew(2 * self._shown.limit)

    @work(exclusive=True, group="version")
    async def _notice_changes(self) -> None:
        with self._failures():
            if await self._background.read(lambda library: library.version) != self._version:
                self._renew(self._shown.limit)

    # The document under the cursor

    @on(Hits.OptionHighlighted, "#hits")
    def _moved(self) -> None:
        self._preview(self._hits.item)

    @work(exclusive=True, group="preview")
    async def _preview(self, hit: Hit | None, after: int | None = None) -> None:
        preview, query = Preview(""), self.answer.query
        try:
            if hit:
                preview = await self._background.read(
                    lambda lib: lib.preview(hit.address, query, after=after)
                )
        except LisdError as error:
            preview = Preview(str(error))
        self._frame.border_title = Content(safe(hit.title[:200]) if hit else "")
        self._frame.border_subtitle = Content(safe(", ".join(hit.tags)[:200]) if hit else "")
        self._previewed = hit
        self._page.show(preview, again=after is not None)
        self._draw_facts()

    def _draw_facts(self) -> None:
        hit, match, width = self._previewed, self._page.match, self._facts.size.width
        self._facts.update(_facts(hit, match, width) if hit else "", layout=False)

    def _match_in(self, hit: Hit) -> Match | None:
        """The preview may not have caught up with the cursor yet."""
        return self._page.match if hit == self._previewed else None

    def action_next_match(self) -> None:
        if (after := self._page.next_match()) is None:
            self._draw_facts()
        elif self._previewed == self._hits.item:
            self._preview(self._previewed, after)

    @on(Hits.OptionSelected, "#hits")
    def action_open(self) -> None:
        if hit := self._hits.item:
            self._say(f"Opening {short_path(hit.path, hit.part)}")
            self._open(hit, self._match_in(hit))

    @work(group="open")
    async def _open(self, hit: Hit, match: Match | None) -> None:
        with self._failures():
            await open_hit(self._background, hit, match)

    @work(group="open")
    async def action_edit(self) -> None:
        if hit := self._hits.item:
            with self._failures():
                await edit_hit(self, self._background, hit, self._match_in(hit))

    def action_tag(self) -> None:
        way = self._ways.item if self.focused is self._ways else None
        if isinstance(way, Refinement) and way.kind == "subject":
            self.push_screen(SubjectDialog(self.answer.query, way, self._change))
        elif hit := self._hits.item:
            self.push_screen(TagDialog(self._background, hit, self._change))

    def _change(self, call: Change) -> None:
        self._say("Saving…")
        self._report(self._background.write(call))

    @work(group="write")
    async def _report(self, write: "Future[object]") -> None:
        with self._failures():
            self._say(str(await self._background.outcome(write)), "ansi_green")
        self._notice_changes()

    def action_help(self) -> None:
        self.push_screen(Help())


def _facts(hit: Hit, match: Match | None, width: int) -> Content:
    """Of a long path, the end says most."""
    date, path = f"{hit.date}  " if hit.date else "", safe(short_path(hit.path, hit.part))
    where = f"  {safe(match.where)[: width // 2]}" if match and match.where else ""
    excess = len(date) + len(path) + len(where) - width
    path = f"…{path[excess + 1 :]}" if excess > 0 else path
    return Content.assemble((date, "dim"), (path, "ansi_cyan"), (where, "dim"))
