"""`lisd set` and `lisd unset`."""

from typing import Annotated

import typer

from lisd.model.errors import UsageError
from lisd_cli.commands.tag import Files, Query
from lisd_cli.output import message, plural
from lisd_cli.session import open_library

app = typer.Typer()


@app.command("set")
def set_field(
    assignment: Annotated[str, typer.Argument(metavar="FIELD=VALUE")],
    files: Files = None,
    query: Query = None,
) -> None:
    """Give files a value of your own, which outranks the file's.

    Example: lisd set date=2024-03-25 scans/invoice.pdf
    """
    field, equals, value = assignment.partition("=")
    if not equals:
        raise UsageError("the value comes first, as in `lisd set status=final FILE`")
    changed = open_library().set(field, value, *files or (), query=query)
    message(f"Set {field} on {plural(changed, 'document')}.")


@app.command()
def unset(field: str, files: Files = None, query: Query = None) -> None:
    """Take back your own value, so that the file's holds again.

    Example: lisd unset date scans/invoice.pdf
    """
    if "=" in field:
        raise UsageError("name only the field, as in `lisd unset status FILE`")
    changed = open_library().unset(field, *files or (), query=query)
    message(f"Took your value of {field} from {plural(changed, 'document')}.")
