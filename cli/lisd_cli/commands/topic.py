"""`lisd topic`."""

from typing import Annotated

import typer

from lisd_cli.output import message, safe, write, write_json
from lisd_cli.session import Json, open_library

app = typer.Typer(help="Keep words and phrases out of the topics.\n\nExample: lisd topic hide acme")

Term = Annotated[
    list[str], typer.Argument(metavar="TERM", help="A word, or the words of a phrase.")
]


@app.command()
def hide(term: Term) -> None:
    """Keep a term, and every phrase that has it, out of descriptions. A search still finds it.

    Example: lisd topic hide acme
    """
    open_library().topics.hide(" ".join(term))
    message(f"No document is described by {safe(' '.join(term))} now.")


@app.command()
def unhide(term: Term) -> None:
    """Let a hidden term describe documents again.

    Example: lisd topic unhide acme
    """
    open_library().topics.unhide(" ".join(term))
    message(f"{safe(' '.join(term))} can describe documents again.")


@app.command()
def hidden(json: Json = False) -> None:
    """List the hidden terms.

    Example: lisd topic hidden
    """
    terms = open_library().topics.hidden()
    for term in terms:
        if json:
            write_json({"term": term})
        else:
            write(safe(term))
    if not terms:
        message("No term is hidden.")
