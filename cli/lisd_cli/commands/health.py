"""`lisd status`, `check`, `rebuild` and `backup`."""

from pathlib import Path

import typer

from lisd.model.errors import LisdError
from lisd_cli.output import empty_library, message, safe, short_path, write, write_json, write_row
from lisd_cli.problems import problem_lines
from lisd_cli.progress import progress_bar
from lisd_cli.session import Json, open_library

app = typer.Typer()


@app.command()
def status(json: Json = False) -> None:
    """Show the store's size and health, and every file left out.

    Example: lisd status --json
    """
    library = open_library()
    found = library.status()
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
    for line in problem_lines(found.skipped):
        write(safe(f"  {line}"))
    if not found.folders:
        message(empty_library(library.path))


@app.command()
def check(json: Json = False) -> None:
    """Verify the store's pages, its index and its lattice.

    Example: lisd check || lisd rebuild
    """
    with progress_bar() as progress:
        problems = open_library().check(progress)
    if json:
        write_json({"ok": not problems, "problems": problems})
    else:
        write("\n".join(map(safe, problems)) or "The store is sound.")
    if problems:
        raise LisdError("the store is damaged. Run `lisd rebuild`; it keeps your tags.")


@app.command()
def rebuild() -> None:
    """Index everything anew, keeping tags and rules. Safe beside a running daemon.

    Example: lisd rebuild
    """
    from lisd_cli.commands.indexing import summarise

    library = open_library()
    with progress_bar() as progress:
        report = library.rebuild(progress)
    summarise(library, report, "Its tags are kept; run `lisd index` when it is back.")


@app.command()
def backup(folder: Path) -> None:
    """Copy the store, even in use, to a folder that works as --store.

    Example: lisd backup /mnt/backup/lisd-2027-01
    """
    open_library().backup(folder)
    message(f"Backed up to {folder}. To restore it, copy it to where the store was.")
