"""`lisd lattice`. `lisd.fca` loads its parts on first use, so `stats` on the store loads none."""

import os
from collections.abc import Callable
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lisd import fca
from lisd.fca.progress import MAX_STEPS
from lisd.operations.entailed import entailed_attributes
from lisd_cli.cluster import Cluster, cluster_executor
from lisd_cli.commands.lattice.explore import explore
from lisd_cli.commands.lattice.source import Input, takes_input, work
from lisd_cli.output import (
    message,
    plural,
    safe,
    styled,
    write,
    write_json,
    write_row,
)
from lisd_cli.session import Json, open_library

app = typer.Typer(
    help="""List, mine, draw and export the concept lattice.

    Each command works on the store, on the hits of a QUERY, or on a context file. With a context
    file, QUERY names attributes that the objects must have.

    Example: lisd lattice rules oil
    """
)

Output = Annotated[Path, typer.Argument(metavar="FILE", help="Its extension picks the format.")]
Limit = Annotated[int, typer.Option(min=0, metavar="N", help="How many to list; 0 for all.")]
MinSupport = Annotated[int | None, typer.Option(min=0, metavar="N", help="The fewest objects.")]
MaxSteps = Annotated[int, typer.Option(min=1, metavar="N", help="Give up after this much work.")]


class RankedBy(StrEnum):
    support = "support"
    stability = "stability"


@app.command()
@takes_input
def stats(
    source: Input,
    json: Json = False,
    max_steps: MaxSteps = MAX_STEPS,
) -> None:
    """Count objects, attributes, concepts and edges.

    Example: lisd lattice stats --json
    """
    if not source.is_whole_store:
        with work("Give a narrower QUERY or raise --max-steps", max_steps) as progress:
            counts = asdict(fca.stats(source.context(), max_steps, progress))
    else:
        counts = open_library().lattice_stats()._asdict()
    if json:
        write_json(counts)
        return
    for name, count in counts.items():
        write_row(name.capitalize(), [(f"{count:,}", "")])


@app.command()
@takes_input
def concepts(
    source: Input,
    by: Annotated[RankedBy, typer.Option(help="What makes a concept good.")] = RankedBy.support,
    limit: Limit = 20,
    min_support: MinSupport = None,
    extents: Annotated[bool, typer.Option("--extents", help="Name the objects too.")] = False,
    json: Json = False,
    max_steps: MaxSteps = MAX_STEPS,
    cluster: Cluster = None,
) -> None:
    """List the best concepts: objects, and the attributes they share.

    Example: lisd lattice concepts oil --by stability
    """
    with work(_NARROW, max_steps) as progress, cluster_executor(cluster) as executor:
        best = fca.best_concepts(
            source.context(),
            limit or None,
            by=by.value,
            min_support=min_support,
            max_steps=max_steps,
            executor=executor,
            progress=progress,
        )
    if best and not json:
        stability = "    Stability" if by is RankedBy.stability else ""
        write(styled(f"Support{stability}  Intent", "bold"))
    for ranked in best:
        write_json(fca.record(ranked, extents)) if json else _write_concept(ranked, extents)
    if limit and len(best) == limit:
        message(f"The best {limit:,}. Raise --limit for any more.")


@app.command()
@takes_input
def rules(
    source: Input,
    limit: Limit = 20,
    min_support: MinSupport = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="1 lists only implications.")
    ] = 0.8,
    about: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only rules that conclude this attribute or column."),
    ] = None,
    json: Json = False,
    max_steps: MaxSteps = MAX_STEPS,
) -> None:
    """List exact implications, and rules with exceptions.

    On a large lattice, --min-support defaults to the least that is quick.

    Example: lisd lattice rules --min-confidence 0.9
    """
    with work("Raise --min-support, or else --max-steps", max_steps) as progress:
        found = fca.findings(
            source.context(),
            limit or None,
            min_support=min_support,
            min_confidence=min_confidence,
            about=about or (),
            entailed={} if source.file else entailed_attributes(open_library().tags.counts()),
            max_steps=max_steps,
            progress=progress,
        )
    for rule in found.rules:
        if json:
            write_json(fca.record(rule))
        else:
            lift = rule.lift
            write(safe(str(rule)) + (styled(f"  lift {lift:,.1f}", "dim") if lift else ""))
    floor = f" at --min-support {found.min_support}" if found.min_support else ""
    message(f"{len(found.rules):,} of {plural(found.total, 'rule')}{floor}.")


@app.command()
@takes_input
def draw(
    output: Output,
    source: Input,
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Concepts. Default: all if few, else 25."),
    ] = None,
    min_support: MinSupport = None,
    supports: Annotated[
        bool | None, typer.Option("--supports/--no-supports", help="Count each node's objects.")
    ] = None,
    boxes: Annotated[
        bool | None, typer.Option("--boxes/--circles", help="Default: boxes for long labels.")
    ] = None,
) -> None:
    """Draw the Hasse diagram as .svg, .dot or .tex (TikZ).

    Example: lisd lattice draw opec.svg about:opec
    """
    with work("Lower --limit or raise --min-support"):
        label: Callable[[str], str] = str if source.file else os.path.basename
        context = source.context()
        diagram = fca.hasse_diagram(
            context,
            limit,
            min_support=min_support or 0,
            object_label=label,
            supports=supports,
            boxes=boxes,
        )
        fca.write_drawing(diagram, output)
    message(f"Wrote {output}. {diagram.left_out or plural(len(diagram.nodes), 'concept') + '.'}")


@app.command()
@takes_input
def export(output: Output, source: Input) -> None:
    """Write the context as .cxt, .csv, .json or .dat (FIMI).

    Example: lisd lattice export library.json
    """
    with work():
        context = source.context()
        fca.write_context(context, output)
    sizes = plural(len(context.objects), "object"), plural(len(context.attributes), "attribute")
    message(f"Wrote {output}: {' and '.join(sizes)}.")


app.command()(explore)

_NARROW = "Lower --limit or raise --min-support, or else raise --max-steps"


def _write_concept(ranked: "fca.Ranked", extents: bool) -> None:
    concept, stability = ranked.concept, ranked.stability
    figures = f"{concept.support:7,}" + (f"{stability.bits:8.1f} bits" if stability else "")
    intent = ", ".join(concept.intent) or "(nothing shared)"
    write(f"{figures}  {safe(intent)}")
    for name in concept.extent if extents else ():
        write(" " * (len(figures) + 4) + styled(name, "dim"))
