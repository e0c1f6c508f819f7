"""Installing the systemd user unit."""

import os
import re
import sys
from importlib.resources import files
from pathlib import Path

from platformdirs import user_config_path

_NAME = "lisd.service"


def _folder() -> Path:
    return user_config_path() / "systemd" / "user"


def install(store: Path) -> Path:
    """The unit starts this very Python, so it does not depend on any PATH."""
    arguments = ("-P", "-m", "lisd_cli", "--store", os.fspath(store), "watch")
    command = [_quoted(sys.executable), *(_quoted(word).replace("$", "$$") for word in arguments)]
    template = files("lisd_daemon").joinpath("data", _NAME).read_text(encoding="utf-8")
    start = f"ExecStart={' '.join(command)}"
    path = _folder() / _NAME
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(re.sub("(?m)^ExecStart=.*", lambda _: start, template), encoding="utf-8")
    return path


def uninstall() -> bool:
    """Returns whether the unit was there."""
    (_folder() / "default.target.wants" / _NAME).unlink(missing_ok=True)
    installed = (_folder() / _NAME).exists()
    (_folder() / _NAME).unlink(missing_ok=True)
    return installed


def _quoted(word: str) -> str:
    """One word of a command line, by systemd.syntax(7) and without specifiers."""
    if re.fullmatch("[A-Za-z0-9_./-]+", word):
        return word
    plain = "".join(
        c if c.isprintable() and c not in '"\\' else "".join(f"\\x{b:02x}" for b in os.fsencode(c))
        for c in word
    )
    return '"' + plain.replace("%", "%%") + '"'
