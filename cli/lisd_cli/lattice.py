"""`lisd lattice`."""

import typer

from lisd_cli.output import write_json, write_row
from lisd_cli.session import Json, open_library

app = typer.Typer(help="The concept lattice.\n\nExample: lisd lattice stats")


@app.command()
def stats(json: Json = False) -> None:
    """Count objects, attributes, concepts and edges.

    Example: lisd lattice stats --json
    """
    counts = open_library().lattice_stats()._asdict()
    if json:
        write_json(counts)
        return
    for name, count in counts.items():
        write_row(name.capitalize(), [(f"{count:,}", "")])
