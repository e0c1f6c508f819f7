"""Opening a file in the program that the desktop has for it."""

import asyncio
import os
import subprocess
import sys

from lisd.model.errors import LisdError

_OPENER = "open" if sys.platform == "darwin" else "xdg-open"


async def open_file(path: str) -> None:
    """Returns when the opener ends. The path is absolute, so it cannot pass for an option."""
    if not os.path.exists(path):
        raise LisdError(f"{os.path.basename(path)} is gone. Run `lisd index` to catch up.")
    quiet = subprocess.DEVNULL
    try:
        # Not asyncio's subprocess, which would kill the viewer when the user quits.
        process = subprocess.Popen(
            [_OPENER, path], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
    except OSError as error:
        raise LisdError(f"cannot run {_OPENER}, which opens files: {error.strerror}") from error
    while process.poll() is None:
        await asyncio.sleep(0.2)
    if process.returncode:
        raise LisdError(f"{_OPENER} could not open it (exit status {process.returncode})")
