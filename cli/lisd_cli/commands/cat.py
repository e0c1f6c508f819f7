"""`lisd cat`."""

import re
import sys
from typing import Annotated

import typer

from lisd.model.errors import LisdError
from lisd_cli.output import safe, write, write_bytes
from lisd_cli.session import open_library

app = typer.Typer()


@app.command()
def cat(
    files: Annotated[list[str], typer.Argument(metavar="FILE[#PART]...")],
    raw: Annotated[
        bool, typer.Option("--raw", help="Give the message, archive member or file itself.")
    ] = False,
) -> None:
    """Print a document's text as it was indexed.

    Example: lisd cat manual.pdf | grep -n torque
    """
    library = open_library()
    for file in files:
        data = library.raw(file) if raw else library.text(file).encode()
        if not (data or raw) and (reason := library.show(file).reason):
            raise LisdError(f"{file} has no text: {reason}")
        if sys.stdout.isatty():
            _show(data.decode(errors="surrogateescape"))
        else:
            write_bytes(data if raw or not data or data.endswith(b"\n") else data + b"\n")


def _show(text: str) -> None:
    """A terminal obeys only line ends and tabs."""
    for line in re.split(r"\r?\n", text.removesuffix("\n").removesuffix("\r")):
        write("\t".join(map(safe, line.split("\t"))))
