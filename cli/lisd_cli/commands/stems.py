"""`lisd stems`."""

from pathlib import Path
from typing import Annotated

import typer

from lisd.operations.stems import Cluster, PairReason, StemExplanation
from lisd_cli.output import message, plural, safe, styled, write, write_json
from lisd_cli.session import Json, open_library

app = typer.Typer(
    help="See and correct which words count as one.\n\nExample: lisd stems explain university"
)

Words = Annotated[list[str], typer.Argument(metavar="WORD...")]


@app.command("list")
def list_stems(
    json: Json = False,
    only_split: Annotated[bool, typer.Option("--split", help="Only stems that are split.")] = False,
) -> None:
    """List the stems of several words, with bars between groups.

    Example: lisd stems list --split
    """
    clusters = open_library().stems.clusters(only_split=only_split)
    for cluster in clusters:
        (write_json if json else _write_cluster)(cluster)
    if not clusters:
        message("No stem is split." if only_split else "No two words share a stem.")


@app.command()
def explain(word: str, json: Json = False) -> None:
    """Show the groups of a word's stem, and the reason for each pair.

    Example: lisd stems explain university
    """
    for number, explanation in enumerate(open_library().stems.explain(word)):
        if number and not json:
            write()
        (write_json if json else _write_explanation)(explanation)


@app.command()
def split(words: Words) -> None:
    """Put words of one stem in different groups, or one in its own.

    Example: lisd stems split physics physical
    """
    for cluster in open_library().stems.split(*words):
        _write_cluster(cluster)


@app.command()
def merge(words: Words) -> None:
    """Join the groups of these words, whatever their stems.

    Example: lisd stems merge colour color
    """
    for cluster in open_library().stems.merge(*words):
        _write_cluster(cluster)


@app.command()
def reset(word: str) -> None:
    """Withdraw your splits and merges that name a word.

    Example: lisd stems reset physics
    """
    message(f"Withdrew {plural(open_library().stems.reset(word), 'override')}.")


@app.command()
def learn(
    files: Annotated[list[Path] | None, typer.Argument(metavar="[NGRAM_FILE]...")] = None,
) -> None:
    """Split stems by collocates in the library or in Web 1T files.

    Example: lisd stems learn web1t/3gms/*.gz
    """
    clusters = open_library().stems.learn(*files or ())
    for cluster in clusters:
        _write_cluster(cluster)
    message(f"{plural(len(clusters), 'stem')} split.")


def _write_cluster(cluster: Cluster | StemExplanation) -> None:
    name = cluster.stem if cluster.language == "en" else f"{cluster.stem} ({cluster.language})"
    groups = " | ".join(" ".join(group) for group in cluster.groups)
    write(f"{styled(name, 'bold')}: {safe(groups)}")


def _reason(pair: PairReason) -> str:
    if (scores := pair.scores) is None:
        return pair.reason
    figures = f"Dice {scores.dice:.2f}, z {scores.z:+.2f}, normalised {scores.normalised:+.2f}"
    return f"{pair.reason} ({figures})"


def _write_explanation(explanation: StemExplanation) -> None:
    _write_cluster(explanation)
    words = list(explanation.context)
    width = max(map(len, words))
    write("\n" + " " * (width + 3) + "".join(f"{n:3}" for n in range(1, len(words) + 1)))
    for number, (word, relatives) in enumerate(explanation.context.items(), 1):
        crosses = "".join("  ×" if other in relatives else "  ·" for other in words)
        write(f"{number:2} {safe(word):{width}}{crosses}")
    write()
    scored = [pair.scores for pair in explanation.pairs if pair.scores]
    for span, limit in dict.fromkeys((scores.range, scores.limit) for scores in scored):
        write(f"The z-scores have a range of {span:.2f}. A stem is doubted above {limit:.2f}.")
    for pair in explanation.pairs:
        sign = " = " if pair.related else " ≠ "
        write(f"{safe(sign.join(pair.words))}: {styled(_reason(pair), 'dim')}")
    if not explanation.pairs:
        write("No evidence sets any of these words apart from others with its stem.")
    for override in explanation.overrides:
        write(f"Your override: {safe(override)}")
