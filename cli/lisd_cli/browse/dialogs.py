"""What opens over the main screen: a document's tags, and the list of keys."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widgets import Footer, Input, Static

from lisd.library import Library
from lisd.model.errors import LisdError
from lisd.operations.inspection import DocumentInfo
from lisd.query.results import Hit
from lisd.suggest.results import Suggestion
from lisd_cli.browse.background import Background
from lisd_cli.browse.lists import Rows
from lisd_cli.output import plural, safe
from lisd_cli.tagging import chance, to_pick_from, why_kept

Change = Callable[[Library], str]
"""A write, which returns what to tell the user."""

_KEYS = (
    ("Anywhere", "In a list", ""),
    ("Tab", "← →", "Move to another pane"),
    ("", "/", "Edit the query"),
    ("", "Enter", "Take the way under the cursor, or open the hit"),
    ("", "-  Space", "Take the step negated; mark it to join the next by OR"),
    ("", "+", "List more steps"),
    ("Ctrl+S, R", "s  r", "Sort the hits by a field; reverse their order"),
    ("Ctrl+↑", "u", "Up to the closest broader query"),
    ("Esc", "b", "Back to where you were"),
    ("Ctrl+O", "o", "Open the file at the match, or the message alone"),
    ("", "e", "Edit the file at the match, in $VISUAL or $EDITOR"),
    ("Ctrl+T", "t", "Tag the file, and accept or reject suggestions"),
    ("Ctrl+N", "n", "Next match in the preview"),
    ("Ctrl+Q", "q", "Quit"),
)
_SYNTAX = """
wing flutter      both words     "boundary layer"    these words as written
a OR b, -a, ( )   Boolean        aero*  *kosten      a word's start or end
about:flutter     a key term     tag:finance         a tag, or any below it
in:papers/2024    a folder       date:2023-06..2024  a date or a range
status:final      any field      rating:>3           numbers; also 3..5
subject: type: lang: author: from: title: name: has: is:untagged"""


class TextBox(Input):
    """One line of text, in which even a pasted escape sequence is only text."""

    def __init__(self, placeholder: str, id: str) -> None:
        super().__init__("", placeholder, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return safe(value.replace("\t", " "))


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,question_mark,f1,enter", "dismiss", "Close")
    ]

    def compose(self) -> ComposeResult:
        keys = "\n".join(f"{anywhere:10}{letter:11}{does}" for anywhere, letter, does in _KEYS)
        text = Content(f"{keys}\n{_SYNTAX}").stylize("bold", 0, keys.index("\n"))
        yield VerticalScroll(Static(text), classes="dialog tall")
        yield Footer()


@dataclass(frozen=True, slots=True)
class _Tag:
    name: str
    suggested: bool


_Row = tuple[_Tag | None, Content]


class _Tags(Rows[_Tag]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Accept"),
        Binding("x,delete", "screen.refuse", "Reject or remove"),
    ]


class TagDialog(ModalScreen[None]):
    """It closes on any change, which `change` then makes in the background."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "focus_list", "List"),
        Binding("escape", "dismiss", "Close"),
    ]

    def __init__(self, background: Background, hit: Hit, change: Callable[[Change], None]) -> None:
        super().__init__()
        self._background = background
        self._hit = hit
        self._change = change
        self._field = TextBox("Type a tag and press Enter; → completes it", id="tag")
        self._tags = _Tags(id="tags")

    def compose(self) -> ComposeResult:
        title = Static(Content.styled(safe(self._hit.title[:200]), "bold"), id="title")
        yield Vertical(title, self._field, self._tags, classes="dialog")
        yield Footer()

    @work
    async def on_mount(self) -> None:
        address, read = self._hit.address, self._background.read
        self._tags.fill([(None, Content.styled("Looking for suggestions…", "dim"))])
        rows: list[_Row] = []
        try:
            known = await read(lambda library: [entry.tag for entry in library.tags.counts()])
            self._field.suggester = SuggestFromList(map(safe, known), case_sensitive=False)
            rows += _given(await read(lambda library: library.show(address)))
            rows[:0] = _suggested(await read(lambda library: to_pick_from(library, address, "tag")))
        except (LisdError, OSError) as error:
            rows.insert(0, (None, Content.styled(safe(str(error)), "ansi_red")))
        self._tags.fill(rows)

    def action_focus_list(self) -> None:
        self._tags.focus()

    @on(Input.Submitted)
    def _typed(self) -> None:
        if tag := self._field.value.strip():
            self._finish(_add, tag)

    @on(Rows.OptionSelected)
    def _accept(self) -> None:
        if tag := self._tags.item:
            self._finish(_add, tag.name)

    def action_refuse(self) -> None:
        if tag := self._tags.item:
            self._finish(_reject if tag.suggested else _remove, tag.name)

    def _finish(self, edit: Callable[[Library, str, str], str], tag: str) -> None:
        if self.is_active:  # a second key may have been waiting
            self._change(lambda library: edit(library, tag, self._hit.address))
            self.dismiss()


def _suggested(suggestions: list[Suggestion]) -> Iterator[_Row]:
    yield None, Content.styled("Suggested" if suggestions else "No suggestions", "bold")
    for suggestion in suggestions:
        evidence = suggestion.evidence[0]
        reason = f"on {evidence.having:,} of {plural(evidence.documents, 'tagged document')}"
        reason += f" with {' and '.join(evidence.shared)}" if evidence.shared else ""
        score = f"{chance(suggestion):>5} ", "ansi_cyan"
        text = Content.assemble(score, safe(suggestion.value), (f"\n{'':6}{safe(reason)}", "dim"))
        yield _Tag(suggestion.value, True), text


def _given(info: DocumentInfo) -> Iterator[_Row]:
    if info.tags:
        yield None, Content.styled("Has", "bold")
    for tag in info.tags:
        note = f"  {info.origin(tag)}".rstrip()
        yield _Tag(tag, False), Content.assemble(f"  {safe(tag)}", (note, "dim"))


def _add(library: Library, tag: str, address: str) -> str:
    library.tags.add(tag, address)
    return f"Tagged it {tag}."


def _reject(library: Library, tag: str, address: str) -> str:
    library.tags.reject(tag, address)
    return f"{tag} will not be suggested for it again."


def _remove(library: Library, tag: str, address: str) -> str:
    if kept := why_kept(library.tags.remove(tag, address), tag):
        raise LisdError(kept)
    return f"Removed {tag}."
