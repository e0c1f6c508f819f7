"""`lisd index`, `watch` and `forget`."""

from typing import Annotated

import typer

from lisd.library import Library
from lisd.model.errors import UsageError
from lisd.model.reasons import Cause
from lisd.operations.indexing import IndexReport
from lisd.operations.inspection import COMPILED
from lisd.readers.ocr import is_installed
from lisd_cli.cluster import Cluster, cluster_executor
from lisd_cli.output import message, plural, short_path
from lisd_cli.problems import brief_problem_lines, problem_lines, why_no_ocr
from lisd_cli.progress import progress_bar
from lisd_cli.session import open_library

app = typer.Typer()

Folders = Annotated[list[str] | None, typer.Argument(metavar="[FOLDER]...")]

_MOST_LISTED = 10


@app.command()
def index(folders: Folders = None, cluster: Cluster = None) -> None:
    """Remember folders, and bring the store up to date.

    Example: lisd index ~/Documents ~/Mail
    """
    library = open_library()
    if not (folders or library.folders):
        raise UsageError("there is no folder to index yet. Run `lisd index FOLDER`.")
    _warn_if_slow()
    with progress_bar() as progress, cluster_executor(cluster) as executor:
        report = library.index(*folders or (), progress=progress, executor=executor)
    summarise(library, report)
    if report.added > 1 and 2 * report.added > library.count():
        message("`lisd map` shows what they are about.")


@app.command()
def watch(folders: Folders = None) -> None:
    """Index, then stay and follow every change.

    Example: lisd watch ~/Documents
    """
    from lisd_daemon.memory import restart_on_system_allocator
    from lisd_daemon.service import serve

    restart_on_system_allocator()
    _warn_if_slow()
    serve(open_library(), folders or [])


@app.command()
def forget(folder: str) -> None:
    """Stop indexing a folder. Its files and its tags are kept.

    Example: lisd forget ~/Downloads
    """
    library = open_library()
    summarise(library, library.forget(folder))


def _warn_if_slow() -> None:
    if not COMPILED:
        message(
            "lisd was installed without a C compiler, so indexing will be slow. Install one with "
            "Python's headers (on Debian: gcc and python3-dev), then install lisd again."
        )


def _list(label: str, lines: list[str]) -> None:
    for line in lines[:_MOST_LISTED]:
        message(f"{label} {line}")
    if len(lines) > _MOST_LISTED:
        message("… and more; `lisd status` lists them all.")


def summarise(library: Library, report: IndexReport, if_absent: str = "Its index is kept.") -> None:
    for folder in report.unavailable:
        message(f"Cannot see {short_path(folder.path)}: {folder.reason}. {if_absent}")
    _list("Left out", brief_problem_lines(report.skipped))
    _list("In part", problem_lines(report.abridged))
    has_pictures = any(file.cause is Cause.NO_TEXT for file in report.skipped)
    if has_pictures and not is_installed() and library.status().unread:
        message(why_no_ocr())
    counts = report.counts() | {"left out": len(report.skipped)}
    changes = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    documents, concepts = library.count(), library.lattice_stats().concepts
    totals = f"{plural(documents, 'document')}, {plural(concepts, 'concept')}"
    message(f"{totals} ({changes or 'no change'})")
