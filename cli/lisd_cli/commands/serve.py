"""`lisd serve`. The web server is loaded only when the command runs."""

import sys
from typing import Annotated

import typer

from lisd_cli.output import empty_library, message, write
from lisd_cli.session import open_library

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="N", help="Default: 8517 if it is free. 0 is any free port."
        ),
    ] = None,
) -> None:
    """See, search and tag the library in your browser.

    It prints an address, which works only on this machine, and until you press Ctrl+C.

    Example: lisd serve --port 8000
    """
    from lisd_cli.web.server import Server

    with open_library() as library:
        server = Server(library, port)
        if not library.count():
            message(empty_library(library.path))
        message("Open this address in your browser, and keep it to yourself. Ctrl+C stops.")
        write(server.address)
        sys.stdout.flush()
        server.run()
