"""`lisd service`."""

import typer

from lisd_cli.output import message, short_path
from lisd_cli.session import open_library
from lisd_daemon import unit

app = typer.Typer(help="Run the daemon as a systemd user service.\n\nExample: lisd service install")


@app.command()
def install() -> None:
    """Write the user unit for this installation and this store.

    Example: lisd service install
    """
    message(f"Wrote {short_path(str(unit.install(open_library().path)))}. To start it, run:")
    message("  systemctl --user daemon-reload && systemctl --user enable --now lisd")


@app.command()
def uninstall() -> None:
    """Remove the user unit. The store is kept.

    Example: lisd service uninstall
    """
    if unit.uninstall():
        message("Removed the unit. To stop a running daemon, run:")
        message("  systemctl --user stop lisd; systemctl --user daemon-reload")
    else:
        message("The unit is not installed.")
