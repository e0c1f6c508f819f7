"""`lisd duplicates`."""

from typing import TYPE_CHECKING

import typer

from lisd_cli.output import empty_library, message, plural, short_path, styled, write, write_json
from lisd_cli.session import Json, QueryWords, join_query, open_library

if TYPE_CHECKING:
    from lisd.query.duplicates.groups import DuplicateGroup

app = typer.Typer()


@app.command()
def duplicates(words: QueryWords = None, json: Json = False) -> None:
    """List identical files and versions, the newest first.

    With a query, list the groups to which any of its hits belongs.

    Example: lisd duplicates type:pdf
    """
    library = open_library()
    groups = library.duplicates(join_query(words))
    for group in groups:
        write_json(group) if json else _write_group(group)
    if not groups:
        message("No duplicates." if library.count() else empty_library(library.path))
    elif not json:
        documents = sum(len(group.paths) for group in groups)
        write(f"{plural(documents, 'document')} in {plural(len(groups), 'group')}")


def _write_group(group: "DuplicateGroup") -> None:
    if group.identical:
        write(styled(f"{len(group.paths):,} identical copies", "bold"))
    else:
        write(styled(plural(len(group.versions), "version"), "bold"))
    for version in group.versions:
        label = version.date
        for path in version.paths:
            write(f"  {label:>{len(version.date)}}  " + styled(short_path(path), "link"))
            label = "="
    write()
