"""The dialog that tags a whole subject."""

from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from lisd.library import Library
from lisd.query.language.parse import parse
from lisd.query.language.syntax import Value
from lisd.query.results import Refinement
from lisd_cli.browse.dialogs import Change, TextBox
from lisd_cli.output import plural, safe


class SubjectDialog(ModalScreen[None]):
    """It tags just the hits that the step counts."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]

    def __init__(self, query: str, step: Refinement, change: Callable[[Change], None]) -> None:
        super().__init__()
        self._query = query
        self._step = step
        self._change = change
        self._line = TextBox("Type a tag and press Enter", id="tag")

    def compose(self) -> ComposeResult:
        title = f"Tag the {plural(self._step.count, 'document')} of {safe(self._step.add)}"
        yield Vertical(Static(Content.styled(title, "bold")), self._line, classes="dialog short")
        yield Footer()

    def on_mount(self) -> None:
        """The subject's name is selected, so that typing replaces it."""
        subject = parse(self._step.add)
        assert isinstance(subject, Value)
        self._line.value = subject.value.replace(" ", "-")
        self._line.select_all()

    @on(Input.Submitted)
    def _typed(self) -> None:
        tag, query, step = self._line.value.strip(), self._query, self._step.add

        def add(library: Library) -> str:
            change = library.tags.add(tag, query=library.narrowed(query, step))
            return f"Tagged {plural(change.changed, 'document')} {tag}."

        if tag and self.is_active:  # a second key may have been waiting
            self._change(add)
            self.dismiss()
