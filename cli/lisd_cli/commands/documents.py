"""`lisd show` and `lisd related`."""

from typing import Annotated

import typer

from lisd_cli.answers import write_hit
from lisd_cli.output import message, plural, short_path, styled, write, write_json, write_row
from lisd_cli.session import Json, open_library

app = typer.Typer()


@app.command()
def show(file: str, json: Json = False) -> None:
    """Show a file's description, or why it is not indexed.

    Example: lisd show notes/plan.md
    """
    info = open_library().show(file)
    if json:
        write_json(info)
        return
    write(styled(short_path(info.path, info.part), "link"))
    facts = {
        "Left out" if info.reason else "Title": info.reason or info.title,
        "Author": info.author,
        "Date": info.date,
        "Type": info.type,
        "Language": info.language,
        "Mailbox": "" if info.messages is None else plural(info.messages, "message"),
        "Pending": "its description is about to be renewed" if info.pending else "",
    }
    for label, fact in facts.items():
        write_row(label, [(word, "") for word in fact.split()], gap=" ")
    write_row("Tags", [(tag, info.origin(tag) and f"({info.origin(tag)})") for tag in info.tags])
    write_row("Described", [(attribute, "") for attribute in info.description], gap=" ")
    write_row("No room for", [(attribute, "") for attribute in info.left_out], gap=" ")


@app.command()
def related(
    file: str,
    json: Json = False,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Documents to list.")] = 10,
) -> None:
    """List the nearest documents, each with the concept that it shares.

    Example: lisd related papers/flutter.pdf --limit 5
    """
    library = open_library()
    neighbours = library.related(file, limit=limit)
    if json:
        info = library.show(file)
        write_json(
            {"path": info.path, **({"part": info.part} if info.part else {}), "related": neighbours}
        )
        return
    if not neighbours:
        message("No other document shares a key term or a tag with it.")
    for number, neighbour in enumerate(neighbours):
        if number:
            write()
        write_hit(neighbour.document)
        shared = [(part, "") for part in neighbour.query.split(" ")]
        write_row("  Shares", [*shared[:-1], (shared[-1][0], f"({neighbour.count:,})")], gap=" ")
