"""`lisd status`, `check`, `rebuild` and `backup`."""

from pathlib import Path

import typer

from lisd.model.errors import LisdError
from lisd.operations.inspection import Status
from lisd.operations.waiting import Waiting
from lisd_cli.output import (
    empty_library,
    message,
    plural,
    safe,
    short_path,
    write,
    write_json,
    write_row,
)
from lisd_cli.problems import problem_lines, why_no_ocr
from lisd_cli.progress import progress_bar
from lisd_cli.session import Json, open_library

app = typer.Typer()


@app.command()
def status(json: Json = False) -> None:
    """Show the store's health, files left out, and waiting tags.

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
        "OCR": _ocr(found),
    }
    for label, fact in facts.items():
        write_row(label, [(fact, "")])
    _write_list("Left out", problem_lines(found.skipped))
    if found.abridged:
        _write_list("In part", problem_lines(found.abridged))
    if found.waiting:
        _write_list("Waiting", [_waiting_line(marks) for marks in found.waiting])
        message("Those tags' files are missing. See `lisd tag attach` and `lisd tag drop`.")
    if found.unread and not found.ocr:
        message(why_no_ocr())
    if not found.folders:
        message(empty_library(library.path))


def _ocr(found: Status) -> str:
    unread = f", {plural(found.unread, 'document')} unread" if found.unread else ""
    return ("on" if found.ocr else "off") + unread


def _write_list(label: str, lines: list[str]) -> None:
    write_row(label, [(f"{len(lines):,}", "")])
    for line in lines:
        write(safe(f"  {line}"))


def _waiting_line(marks: Waiting) -> str:
    values = [f"{name}={', '.join(values)}" for name, values in marks.fields.items()]
    line = f"{marks.id}  {short_path(marks.path, marks.part)}: {', '.join([*marks.tags, *values])}"
    return f"{line} (now {short_path(marks.successor)}?)" if marks.successor else line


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
    """Copy the store, even in use, to a folder for --store.

    Example: lisd backup /mnt/backup/lisd-2027-01
    """
    open_library().backup(folder)
    message(f"Backed up to {folder}. To restore it, copy it to where the store was.")
