"""The library that this run of the command works on."""

from pathlib import Path
from typing import Annotated

import typer

from lisd.library import Library
from lisd.query.language.syntax import quoted
from lisd_cli.progress import progress_bar

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_chosen: list[Path | None] = [None]


def choose_store(store: Path | None) -> None:
    _chosen[0] = store


def open_library() -> Library:
    """A store of an earlier release is upgraded first, which may take a while."""
    with progress_bar() as progress:
        return Library(_chosen[0], progress=progress)


def join_query(arguments: list[str] | None) -> str:
    return " ".join(argument.strip() for argument in arguments or ())


def complete_tag(context: typer.Context, incomplete: str) -> list[str]:
    library = Library(context.find_root().params.get("store"))
    return [entry.tag for entry in library.tags.counts() if entry.tag.startswith(incomplete)]


def complete_query(context: typer.Context, incomplete: str) -> list[str]:
    if incomplete.startswith("tag:"):
        return [f"tag:{quoted(tag)}" for tag in complete_tag(context, incomplete[4:])]
    return []


def complete_field(context: typer.Context, incomplete: str) -> list[str]:
    library = Library(context.find_root().params.get("store"))
    return [entry.name for entry in library.fields() if entry.name.startswith(incomplete)]


Sort = Annotated[
    str | None,
    typer.Option(
        metavar="FIELD",
        help="Order the hits by a field, least first.",
        autocompletion=complete_field,
    ),
]
Reverse = Annotated[bool, typer.Option("--reverse", help="Turn the order round.")]
Offset = Annotated[int, typer.Option(min=0, metavar="N", help="Skip the first N hits.")]
Steps = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Ways on to list, of each kind. Default: 10.")
]
QueryWords = Annotated[
    list[str] | None, typer.Argument(metavar="[QUERY]...", autocompletion=complete_query)
]
