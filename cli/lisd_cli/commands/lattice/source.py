"""What a `lisd lattice` command works on, and how its work is shown and its failures worded."""

import functools
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from lisd import fca
from lisd.model.errors import LisdError, UsageError
from lisd_cli.output import empty_library, message, plural
from lisd_cli.progress import progress_bar
from lisd_cli.session import QueryWords, join_query, open_library


@dataclass(frozen=True)
class Input:
    """The arguments that all these commands share."""

    query: QueryWords = None
    file: Annotated[
        Path | None,
        typer.Option(
            "--context", metavar="FILE", help="A .cxt, .csv, .dat or .json file to work on."
        ),
    ] = None
    scale: Annotated[
        bool, typer.Option("--scale", help="FILE is a table of numbers, dates and categories.")
    ] = False
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column",
            metavar="NAME=SCALE",
            help="nominal, ordinal[:CUT,…], interordinal[:CUT,…], intervals:CUT,…, "
            "quantile[:N], yes-no, names or skip.",
        ),
    ] = None
    decimal: Annotated[
        str | None, typer.Option(metavar="MARK", help="The table's decimal mark, if in doubt.")
    ] = None
    fields: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="FIELD,…", help="Add the values of the library's fields."),
    ] = None

    @property
    def is_whole_store(self) -> bool:
        return self == Input()

    def context(self) -> "fca.Context":
        scaled = self.scale or self.columns or self.decimal
        if self.file and self.fields:
            raise UsageError("--with adds fields to a library's documents, not to a --context")
        if self.file:
            context = self._scaled(self.file) if scaled else _cross_table(self.file)
            return context.select(self.query) if self.query else context
        if scaled:
            raise UsageError("name the table to scale with --context FILE")
        library = open_library()
        fields = [name.strip() for names in self.fields or () for name in names.split(",")]
        context = library.context(join_query(self.query), filter(None, fields))
        if not context.objects:
            message("No documents match." if library.count() else empty_library(library.path))
        return context

    def _scales(self) -> dict[str, str]:
        pairs = [choice.rpartition("=") for choice in self.columns or ()]
        if not all(sign for _, sign, _ in pairs):
            raise UsageError("--column takes NAME=SCALE, as in weight=ordinal")
        return {heading.strip(): scale for heading, _, scale in pairs}

    def _scaled(self, file: Path) -> "fca.Context":
        """It says how each column was understood, so that none is misread in silence."""
        scaling = fca.Scaling(fca.read_table(file, self.decimal or ""), self._scales())
        context = scaling.context()
        headings = defaultdict(list)
        for heading, scale in scaling.scales.items():
            headings[scale.kind].append(heading or "the first column")
        kinds = "; ".join(f"{kind}: {', '.join(each)}" for kind, each in headings.items())
        message(f"Scaled {plural(len(context.objects), 'row')} ({kinds}).")
        return context


def takes_input(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of `Input` in place of the command's parameter `source`."""
    shared = inspect.signature(Input).parameters.values()

    @functools.wraps(command)
    def run(**given: Any) -> None:
        source = Input(**{parameter.name: given.pop(parameter.name) for parameter in shared})
        command(source=source, **given)

    parameters = [
        parameter
        for own in inspect.signature(command).parameters.values()
        for parameter in (shared if own.name == "source" else [own])
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


@contextmanager
def work(remedy: str = "", max_steps: int = 0) -> Iterator[Callable[[int], None]]:
    """Shows the steps taken against their limit."""
    with failures(remedy), progress_bar() as report:
        yield lambda steps: report("Steps, of the most allowed", steps, max_steps)


@contextmanager
def failures(remedy: str) -> Iterator[None]:
    """Reports them in the command's terms. The remedy is for work that outgrows its limit."""
    try:
        yield
    except fca.LimitError as error:
        raise LisdError(f"{error}. {remedy}.") from error
    except fca.FcaError as error:
        raise LisdError(str(error)) from error


def _cross_table(file: Path) -> "fca.Context":
    try:
        return fca.read_context(file)
    except fca.ManyValuedError as error:
        raise LisdError(f"{error}. For a table of values, add --scale.") from error
