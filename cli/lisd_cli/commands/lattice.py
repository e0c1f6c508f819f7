"""`lisd lattice`. `lisd.fca` loads its parts on first use, so `stats` on the store loads none."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lisd import fca
from lisd.fca.progress import MAX_STEPS
from lisd.model.errors import LisdError
from lisd.operations.entailed import entailed_attributes
from lisd_cli.cluster import Cluster, cluster_executor
from lisd_cli.output import (
    empty_library,
    message,
    plural,
    safe,
    styled,
    write,
    write_json,
    write_row,
)
from lisd_cli.progress import progress_bar
from lisd_cli.session import Json, QueryWords, join_query, open_library

app = typer.Typer(
    help="""List, mine, draw and export the concept lattice.

    Each command works on the store, on the hits of a QUERY, or on a context file. With a context
    file, QUERY names attributes that the objects must have.

    Example: lisd lattice rules oil
    """
)

Source = Annotated[
    Path | None,
    typer.Option("--context", metavar="FILE", help="A .cxt, .csv, .dat or .json file to work on."),
]
Output = Annotated[Path, typer.Argument(metavar="FILE", help="Its extension picks the format.")]
Limit = Annotated[int, typer.Option(min=0, metavar="N", help="How many to list; 0 for all.")]
MinSupport = Annotated[int | None, typer.Option(min=0, metavar="N", help="The fewest objects.")]
MaxSteps = Annotated[int, typer.Option(min=1, metavar="N", help="Give up after this much work.")]


class Order(StrEnum):
    support = "support"
    stability = "stability"


@app.command()
def stats(
    query: QueryWords = None,
    source: Source = None,
    json: Json = False,
    max_steps: MaxSteps = MAX_STEPS,
) -> None:
    """Count objects, attributes, concepts and edges.

    Example: lisd lattice stats --json
    """
    if query or source:
        with _work("Give a narrower QUERY or raise --max-steps", max_steps) as progress:
            counts = asdict(fca.stats(_context(query, source), max_steps, progress))
    else:
        counts = open_library().lattice_stats()._asdict()
    if json:
        write_json(counts)
        return
    for name, count in counts.items():
        write_row(name.capitalize(), [(f"{count:,}", "")])


@app.command()
def concepts(
    query: QueryWords = None,
    source: Source = None,
    by: Annotated[Order, typer.Option(help="What makes a concept good.")] = Order.support,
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
    with _work(_NARROW, max_steps) as progress, cluster_executor(cluster) as executor:
        best = fca.best_concepts(
            _context(query, source),
            limit or None,
            by=by.value,
            min_support=min_support,
            max_steps=max_steps,
            executor=executor,
            progress=progress,
        )
    if best and not json:
        stability = "    Stability" if by is Order.stability else ""
        write(styled(f"Support{stability}  Intent", "bold"))
    for ranked in best:
        write_json(_concept_fields(ranked, extents)) if json else _write_concept(ranked, extents)
    if limit and len(best) == limit:
        message(f"The best {limit:,}. Raise --limit for any more.")


@app.command()
def rules(
    query: QueryWords = None,
    source: Source = None,
    limit: Limit = 20,
    min_support: MinSupport = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="1 lists only implications.")
    ] = 0.8,
    json: Json = False,
    max_steps: MaxSteps = MAX_STEPS,
) -> None:
    """List exact implications, and rules with exceptions.

    On a large lattice, --min-support defaults to the least that is quick.

    Example: lisd lattice rules --min-confidence 0.9
    """
    with _work("Raise --min-support, or else --max-steps", max_steps) as progress:
        found = fca.findings(
            _context(query, source),
            limit or None,
            min_support=min_support,
            min_confidence=min_confidence,
            entailed={} if source else entailed_attributes(open_library().tags.counts()),
            max_steps=max_steps,
            progress=progress,
        )
    for rule in found.rules:
        if json:
            keys = ("premise", "conclusion", "support", "premise_support", "confidence", "lift")
            write_json({key: getattr(rule, key) for key in keys})
        else:
            lift = rule.lift
            write(safe(str(rule)) + (styled(f"  lift {lift:,.1f}", "dim") if lift else ""))
    floor = f" at --min-support {found.min_support}" if found.min_support else ""
    message(f"{len(found.rules):,} of {plural(found.total, 'rule')}{floor}.")


@app.command()
def draw(
    file: Output,
    query: QueryWords = None,
    source: Source = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Concepts. Default: all up to 200, else the best 25."
        ),
    ] = None,
    min_support: MinSupport = None,
) -> None:
    """Draw the Hasse diagram as .svg, .dot or .tex (TikZ).

    Example: lisd lattice draw opec.svg about:opec
    """
    with _work("Lower --limit or raise --min-support"):
        label: Callable[[str], str] = str if source else os.path.basename
        context = _context(query, source)
        diagram = fca.hasse_diagram(
            context, limit, min_support=min_support or 0, object_label=label
        )
        fca.write_drawing(diagram, file)
    message(f"Wrote {file}. {diagram.left_out or plural(len(diagram.nodes), 'concept') + '.'}")


@app.command()
def export(file: Output, query: QueryWords = None, source: Source = None) -> None:
    """Write the context as .cxt, .csv, .json or .dat (FIMI).

    Example: lisd lattice export library.json
    """
    with _work():
        context = _context(query, source)
        fca.write_context(context, file)
    sizes = plural(len(context.objects), "object"), plural(len(context.attributes), "attribute")
    message(f"Wrote {file}: {' and '.join(sizes)}.")


_NARROW = "Lower --limit or raise --min-support, or else raise --max-steps"


def _context(query: list[str] | None, source: Path | None) -> "fca.Context":
    if source:
        context = fca.read_context(source)
        return context.select(query) if query else context
    library = open_library()
    context = library.context(join_query(query))
    if not context.objects:
        message("No documents match." if library.count() else empty_library(library.path))
    return context


@contextmanager
def _work(remedy: str = "", max_steps: int = 0) -> Iterator[Callable[[int], None]]:
    """Shows the steps taken against their limit, and reports failures in the command's terms."""
    try:
        with progress_bar() as report:
            yield lambda steps: report("Steps, of the most allowed", steps, max_steps)
    except fca.LimitError as error:
        raise LisdError(f"{error}. {remedy}.") from error
    except fca.FcaError as error:
        raise LisdError(str(error)) from error


def _concept_fields(ranked: "fca.Ranked", extents: bool) -> dict[str, object]:
    concept, stability = ranked.concept, ranked.stability
    fields: dict[str, object] = {"intent": concept.intent, "support": concept.support}
    if stability:
        fields["stability"] = stability.probability
        fields["stability_bits"] = stability.bits if math.isfinite(stability.bits) else None
    if extents:
        fields["extent"] = concept.extent
    return fields


def _write_concept(ranked: "fca.Ranked", extents: bool) -> None:
    concept, stability = ranked.concept, ranked.stability
    figures = f"{concept.support:7,}" + (f"{stability.bits:8.1f} bits" if stability else "")
    intent = ", ".join(concept.intent) or "(nothing shared)"
    write(f"{figures}  {safe(intent)}")
    for name in concept.extent if extents else ():
        write(" " * (len(figures) + 4) + styled(name, "dim"))
