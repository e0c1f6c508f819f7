"""`lisd browse`. Textual is loaded only when the command runs."""

import gc
import sys

import typer

from lisd.model.errors import UsageError
from lisd_cli.session import Offset, QueryWords, Reverse, Sort, Steps, join_query, open_library

app = typer.Typer()


@app.command()
def browse(
    words: QueryWords = None,
    sort: Sort = None,
    reverse: Reverse = False,
    offset: Offset = 0,
    steps: Steps = None,
) -> None:
    """Search as you type, narrow, widen, open and tag.

    It fills the terminal. F1 lists the keys.

    Example: lisd browse invoice date:2024
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("browse needs a terminal. In a script or a pipe, use `lisd query`.")
    from lisd_cli.browse.background import Background
    from lisd_cli.browse.browser import Browser, View

    with Background(open_library()) as background:
        browser = Browser(background, join_query(words), View(sort, reverse, steps), offset)
        gc.freeze()  # a full collection of the loaded modules would be felt as a pause
        browser.run()
    raise typer.Exit(browser.return_code or 0)
