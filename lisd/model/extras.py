"""How to add an optional part to this installation, however lisd was installed."""

import os
import shlex
import sys


def install_command(extra: str) -> str:
    """It names the extra's own packages: lisd's source may be gone, and need not compile again."""
    from importlib.metadata import distribution

    lisd = distribution("lisd")
    requirements = (each.partition(";") for each in lisd.requires or ())
    packages = [name.strip() for name, _, marker in requirements if f'"{extra}"' in marker]
    if os.path.exists(os.path.join(sys.prefix, "pipx_metadata.json")):
        installer = ["pipx", "inject", os.path.basename(sys.prefix)]
    elif (lisd.read_text("INSTALLER") or "").strip() == "uv":
        installer = ["uv", "pip", "install", "--python", sys.executable]
    else:
        installer = [sys.executable, "-m", "pip", "install"]
    return shlex.join([*installer, *packages])
