"""Opening a hit in the program that the desktop has for it, at the match where that can be."""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from textual.app import App, SuspendNotSupported

from lisd.library import Library
from lisd.model.errors import LisdError
from lisd.query.preview import Match
from lisd.query.results import Hit
from lisd.query.search.stretch import CONVERTED
from lisd_cli.browse.background import Background
from lisd_cli.browse.programs import at_line, at_page, program_of

_OPENER = "open" if sys.platform == "darwin" else "xdg-open"


async def open_hit(background: Background, hit: Hit, match: Match | None) -> None:
    """Returns when the program ends. A path is absolute, so it cannot pass for an option."""
    path = await _file_of(background, hit)
    place = match or hit
    command = await asyncio.to_thread(_command, path, place.page, place.line)
    quiet, name = subprocess.DEVNULL, os.path.basename(command[0])
    try:
        # Not asyncio's subprocess, which would kill the viewer when the user quits.
        process = subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
    except OSError as error:
        raise LisdError(f"cannot run {name}, which opens files: {error.strerror}") from error
    while process.poll() is None:
        await asyncio.sleep(0.2)
    if process.returncode:
        raise LisdError(f"{name} could not open it (exit status {process.returncode})")


async def edit_hit(app: App[None], background: Background, hit: Hit, match: Match | None) -> None:
    """In the user's own editor, which takes over the terminal until it ends."""
    try:
        editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    except ValueError as error:
        raise LisdError(f"cannot read $VISUAL or $EDITOR: {str(error).lower()}") from error
    if not editor:
        raise LisdError("set $VISUAL or $EDITOR to edit a file from here")
    if not shutil.which(editor[0]):
        raise LisdError(f"cannot find {editor[0]}, your editor")
    if not await background.read(lambda library: _is_text(library, hit)):
        raise LisdError("an editor cannot show this file. Press o to open it.")
    path, line = await _file_of(background, hit), (match or hit).line
    arguments = (line and at_line(os.path.basename(editor[0]), path, line)) or [path]
    try:
        with app.suspend():
            subprocess.run([*editor, *arguments], check=False)
    except SuspendNotSupported as error:
        raise LisdError("an editor needs a terminal") from error


def _is_text(library: Library, hit: Hit) -> bool:
    kind = library.show(hit.address).type
    return kind not in CONVERTED or kind in ("html", "ipynb")


def _command(path: str, page: int | None, line: int | None) -> list[str]:
    """The desktop's opener takes no page or line, so its choice of program is started directly."""
    if (page or line) and (program := program_of(path)):
        name = os.path.basename(program[0])
        if arguments := at_page(name, path, page) if page else at_line(name, path, line or 1):
            return [*program, *arguments]
    return [_OPENER, path]


async def _file_of(background: Background, hit: Hit) -> str:
    if not os.path.exists(hit.path):
        raise LisdError(f"{os.path.basename(hit.path)} is gone. Run `lisd index` to catch up.")
    return await background.read(lambda library: _copy(library, hit)) if hit.part else hit.path


def _copy(library: Library, hit: Hit) -> str:
    """A message or member alone. It is read-only, since changes to it would be lost."""
    data, kind = library.raw(hit.address), library.show(hit.address).type
    name = "message.eml" if kind == "mail" else f"copy.{kind if kind.isalnum() else 'txt'}"
    path = Path(mkdtemp(dir=_copies().name), name)
    path.write_bytes(data)
    path.chmod(0o400)
    return os.fspath(path)


@cache
def _copies() -> "TemporaryDirectory[str]":
    """Only the user can read it, and it is removed when lisd ends."""
    return TemporaryDirectory(prefix="lisd-")
