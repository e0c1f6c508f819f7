"""`lisd fields`."""

import typer

from lisd_cli.output import empty_library, message, safe, styled, write, write_json
from lisd_cli.session import Json, open_library

app = typer.Typer()


@app.command()
def fields(json: Json = False) -> None:
    """List the fields that queries can ask for.

    Example: lisd fields
    """
    library = open_library()
    counts = library.fields()
    for entry in counts:
        if json:
            write_json(entry)
        else:
            note = entry.kind + (", built in" if entry.built_in else "")
            write(f"{entry.count:7,}  {safe(entry.name):14}  {styled(note, 'dim')}")
    if not counts:
        message(empty_library(library.path))
