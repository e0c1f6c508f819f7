"""Which program the desktop has for a file, and how each is told a page or a line."""

import configparser
import os
import shlex
import shutil
import subprocess
from pathlib import Path

_SECONDS = 5  # for an answer from xdg-mime

# A key lists programs, by the name of their command.
_PAGE = {
    "evince papers atril xreader": "--page-index={number} {path}",
    "okular zathura sioyek": "--page {number} {path}",
    "mupdf mupdf-gl mupdf-x11 xpdf": "{path} {number}",
    "firefox firefox-esr librewolf chromium chromium-browser google-chrome "
    "google-chrome-stable brave-browser microsoft-edge-stable": "{uri}#page={number}",
}
_LINE = {
    "vi vim nvim gvim view nano pico micro kak joe mcedit emacs emacsclient "
    "gedit gnome-text-editor pluma xed geany": "+{number} {path}",
    "kate kwrite mousepad": "--line {number} {path}",
    "code codium cursor": "--goto {path}:{number}",
    "subl sublime_text zed hx helix": "{path}:{number}",
}


def at_page(program: str, path: str, page: int) -> list[str]:
    """The arguments; none if the program is not known."""
    return _arguments(_PAGE, program, path, page)


def at_line(program: str, path: str, line: int) -> list[str]:
    return _arguments(_LINE, program, path, line)


def _arguments(table: dict[str, str], program: str, path: str, number: int) -> list[str]:
    form = next((form for names, form in table.items() if program in names.split()), "")
    return [part.format(path=path, uri=Path(path).as_uri(), number=number) for part in form.split()]


def program_of(path: str) -> list[str]:
    """Its command, without a file. Empty if it needs a terminal, or there is no desktop."""
    kind = _ask("filetype", path).partition(";")[0]
    name = kind and _ask("default", kind)
    entries = configparser.ConfigParser(interpolation=None, strict=False, delimiters=["="])
    try:
        if not (name and any(entries.read(folder / name, "utf-8") for folder in _applications())):
            return []
        entry = entries["Desktop Entry"]
        command = [w for w in shlex.split(entry["Exec"]) if not w.startswith("%")]  # as in %f
    except (configparser.Error, KeyError, ValueError):
        return []
    if entry.get("Terminal") == "true" or not (command and shutil.which(command[0])):
        return []
    return command


def _ask(*question: str) -> str:
    try:
        done = subprocess.run(
            ["xdg-mime", "query", *question],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(done.stdout).strip()


def _applications() -> list[Path]:
    """The folders of desktop entries, the user's own first."""
    home = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    others = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return [Path(folder, "applications") for folder in [home, *others.split(":")] if folder]
