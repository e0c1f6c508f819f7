"""The dialog that chooses the order of the hits."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from lisd_cli.browse.lists import Rows
from lisd_cli.output import safe


class _Choices(Rows[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", "Sort")]


class SortDialog(ModalScreen[str]):
    """Its result is a field's name, or empty for the best first."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]

    def __init__(self, fields: list[str], current: str) -> None:
        super().__init__()
        self._names = ["", *fields]
        self._cursor = self._names.index(current) if current in fields else 0
        self._choices = _Choices(id="fields")

    def compose(self) -> ComposeResult:
        title = Static(Content.styled("Sort by", "bold"), id="title")
        yield Vertical(title, self._choices, classes="dialog")
        yield Footer()

    def on_mount(self) -> None:
        rows = [(name, Content(safe(name) or "the best first")) for name in self._names]
        self._choices.fill(rows, self._cursor)

    @on(Rows.OptionSelected)
    def _chosen(self) -> None:
        if self.is_active:  # a second key may have been waiting
            self.dismiss(self._choices.item)
