"""`lisd suggest`."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

import typer

from lisd.model.errors import LisdError, UsageError
from lisd.suggest.advise import Wanted
from lisd.suggest.results import KINDS, WORTH_ACCEPTING, Advice, Evidence, KindName
from lisd.suggest.service import Suggestions
from lisd_cli.output import (
    empty_library,
    explain,
    message,
    plural,
    safe,
    short_path,
    styled,
    write,
    write_json,
)
from lisd_cli.session import Json, open_library

app = typer.Typer()


class Kind(StrEnum):
    TAG = "tag"
    FOLDER = "folder"
    TOPIC = "topic"


@app.command()
def suggest(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Indexed or not; - is standard input."),
    ] = None,
    json: Json = False,
    kind: Annotated[
        list[Kind] | None, typer.Option(help="Only this kind; may be repeated.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Suggestions per file; with --untagged, documents."),
    ] = None,
    show_all: Annotated[bool, typer.Option("--all", help="Unlikely ones too.")] = False,
    min_score: Annotated[
        float, typer.Option(metavar="P", help="Only those that score this much.")
    ] = WORTH_ACCEPTING,
    strict: Annotated[
        bool, typer.Option("--strict", help="Only what Ferré's rule induces, and all of that.")
    ] = False,
    untagged: Annotated[
        bool, typer.Option("--untagged", help="Go through the untagged documents.")
    ] = False,
    apply: Annotated[bool, typer.Option("--apply", help="Accept the suggested tags.")] = False,
) -> None:
    """Suggest tags, a folder and topics, with reasons you can check.

    Example: lisd suggest ~/Downloads/invoice.pdf
    """
    usual: tuple[KindName, ...] = ("tag",) if untagged or apply else KINDS
    kinds = tuple(name for name in KINDS if name in kind) if kind else usual
    wanted = Wanted(kinds, 0 if show_all else min_score, None if untagged else limit, strict)
    if untagged and files:
        raise UsageError("give either files or --untagged")
    if not (files or untagged) and sys.stdin.isatty():
        raise UsageError("name some files, pipe in a text, or give --untagged")
    files = files or ([] if untagged else ["-"])
    if apply:
        _check_applicable(files, wanted)
    library = open_library()
    suggestions = library.suggestions
    failed: list[str] = []
    shown: list[Advice] = []
    found = (
        _backlog(suggestions, wanted)[:limit]
        if untagged
        else _ask(suggestions, files, wanted, failed)
    )
    for advice in found:
        if json:
            write_json(advice)
        else:
            _write_advice(advice, wanted, is_first=not shown)
        shown.append(advice)
    if not library.count():
        message(empty_library(library.path))
    elif apply:
        message(f"Tagged {plural(suggestions.apply(shown), 'document')}.")
    elif untagged and not shown:
        message("No untagged document has a suggestion.")
    if failed:
        raise typer.Exit(1)


def _check_applicable(files: list[str], wanted: Wanted) -> None:
    if wanted.strict or not wanted.min_score:
        raise UsageError(
            "--apply with --all or --strict would accept unlikely tags; use --min-score"
        )
    if "tag" not in wanted.kinds:
        raise UsageError("--apply accepts only tags: lisd never moves or edits your files")
    if "-" in files:
        raise UsageError("--apply needs indexed files, and standard input is none")


def _backlog(suggestions: Suggestions, wanted: Wanted) -> list[Advice]:
    from lisd_cli.progress import progress_bar

    with progress_bar() as progress:
        return suggestions.untagged(wanted, progress)


def _ask(
    suggestions: Suggestions, files: list[str], wanted: Wanted, failed: list[str]
) -> Iterator[Advice]:
    """A file that cannot be read is reported and added to `failed`, and the rest go on."""
    for file in files:
        try:
            if file == "-":
                yield suggestions.for_text(sys.stdin.buffer.read(), wanted)
            else:
                yield from suggestions.for_file(file, wanted)
        except LisdError as error:
            explain(error)
            failed.append(file)


def _write_advice(advice: Advice, wanted: Wanted, is_first: bool) -> None:
    if not is_first:
        write()
    write(styled(short_path(advice.path, advice.part), "link"))
    if not advice.suggestions:
        hint = "; --all shows the unlikely ones" if wanted.min_score and not wanted.strict else ""
        write(styled(f"  No suggestions{hint}.", "dim"))
    for suggestion in advice.suggestions:
        write(f"  {min(suggestion.score, 0.99):4.0%}  {styled(suggestion.attribute, 'bold')}")
        for evidence in suggestion.evidence:
            claim = _claim(evidence, suggestion.kind, suggestion.value)
            write(f"        {safe(claim)}  {styled(f'[{evidence.query}]', 'dim')}")
        if examples := suggestion.evidence[0].examples:
            write(styled(f"        such as {', '.join(map(short_path, examples))}", "dim"))


def _claim(evidence: Evidence, kind: KindName, value: str) -> str:
    """Such as: 9 of the 10 tagged documents with wheat and tonnes are tagged grain."""
    noun = "document" if evidence.among == "all" else f"{evidence.among} document"
    if evidence.having == evidence.documents == 1:
        share = f"The only {noun}"
    else:
        share = f"{evidence.having:,} of the {plural(evidence.documents, noun)}"
    sharing = f" with {' and '.join(evidence.shared)}" if evidence.shared else ""
    relation = {"tag": "tagged", "folder": "in", "topic": "about"}[kind]
    return f"{share}{sharing} {'is' if evidence.having == 1 else 'are'} {relation} {value}"
