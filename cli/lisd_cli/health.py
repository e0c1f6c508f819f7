"""`lisd status`."""

import typer

from lisd_cli.output import message, safe, short_path, write, write_json, write_row
from lisd_cli.session import Json, open_library

app = typer.Typer()


@app.command()
def status(json: Json = False) -> None:
    """Show the store's size and health, and every file left out.

    Example: lisd status --json
    """
    found = open_library().status()
    if json:
        write_json(found)
        return
    absent = {folder.path: f"({folder.reason}; its index is kept)" for folder in found.unavailable}
    write_row("Store", [(short_path(found.store), "")])
    write_row("Folders", [(short_path(path), absent.get(path, "")) for path in found.folders])
    facts = {
        "Documents": f"{found.documents:,}",
        "Concepts": f"{found.concepts:,}",
        "Pending": f"{found.pending:,}",
        "Daemon": "running" if found.daemon else "not running",
        "Compiled": "yes" if found.compiled else "no, so indexing is slow",
        "Left out": f"{len(found.skipped):,}",
    }
    for label, fact in facts.items():
        write_row(label, [(fact, "")])
    for file in found.skipped:
        write(safe(f"  {short_path(file.path, file.part)}: {file.reason}"))
    if not found.folders:
        message("The library is empty. Run `lisd index FOLDER` to add your documents.")
