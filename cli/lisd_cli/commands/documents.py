"""`lisd show` and `lisd related`."""

from typing import Annotated

import typer

from lisd.operations.inspection import DocumentInfo
from lisd_cli.answers import write_hit
from lisd_cli.output import message, plural, short_path, styled, write, write_json, write_row
from lisd_cli.session import Json, open_library

app = typer.Typer()

_MOST_VALUES = 8  # of one field; --json has all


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
        "In part" if info.indexed else "Left out": info.reason or "",
        "Title": info.title,
        "Author": info.author,
        "Date": info.date and f"{info.date} ({info.sources['date']})",
        "Type": info.type,
        "Language": info.language,
        "Holds": "" if info.messages is None else plural(info.messages, "document"),
        "Pending": "its description is about to be renewed" if info.pending else "",
    }
    for label, fact in facts.items():
        write_row(label, [(word, "") for word in fact.split()], gap=" ")
    write_row("Tags", [(tag, info.origin(tag) and f"({info.origin(tag)})") for tag in info.tags])
    write_row("Fields", [_field(info, name) for name in info.fields])
    write_row("Described", [(attribute, "") for attribute in info.description], gap=" ")
    write_row("No room for", [(attribute, "") for attribute in info.left_out], gap=" ")


def _field(info: DocumentInfo, name: str) -> tuple[str, str]:
    values = [str(value) for value in info.fields[name]]
    more = f" and {len(values) - _MOST_VALUES:,} more" if len(values) > _MOST_VALUES else ""
    return f"{name}: {', '.join(values[:_MOST_VALUES])}{more}", f"({info.sources[name]})"


@app.command()
def related(
    file: str,
    json: Json = False,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Documents to list.")] = 10,
) -> None:
    """List the nearest documents, and what each shares.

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
        if neighbour.copy:
            write_row("  Copy", [("the same document, or another version of it", "")])
        shared = [(part, "") for part in neighbour.query.split(" ")]
        write_row("  Shares", [*shared[:-1], (shared[-1][0], f"({neighbour.count:,})")], gap=" ")
