"""`lisd suggest`."""

import os
import shlex
import string
import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated

import typer

from lisd.model.errors import LisdError, UsageError
from lisd.suggest.advise import Wanted
from lisd.suggest.results import APPLICABLE, KINDS, NO_FILE, Advice, KindName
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
    write_bytes,
    write_json,
)
from lisd_cli.session import Json, open_library
from lisd_cli.tagging import chance, claim

app = typer.Typer()

_PLAIN = string.ascii_letters + string.digits + "/._-"
_NO_TAGS_YET = (
    "Nothing is tagged yet, so there is nothing to learn from. `lisd map` lists the subjects of "
    "your documents, and `lisd tag add TAG --query subject:NAME` tags one of them."
)


class KindOption(StrEnum):
    TAG = "tag"
    FIELD = "field"
    FOLDER = "folder"
    TOPIC = "topic"


@app.command()
def suggest(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...", help="Files or folders, indexed or not; - is standard input."
        ),
    ] = None,
    json: Json = False,
    kind: Annotated[
        list[KindOption] | None, typer.Option(help="Only this kind; may be repeated.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Suggestions per file; with --untagged, documents."),
    ] = None,
    show_all: Annotated[bool, typer.Option("--all", help="Unlikely ones too.")] = False,
    min_score: Annotated[
        float | None,
        typer.Option(metavar="P", help="Only those that score this much; 0.6 unless --strict."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="What Ferré's rule induces instead.")
    ] = False,
    untagged: Annotated[
        bool, typer.Option("--untagged", help="Go through the untagged documents.")
    ] = False,
    apply: Annotated[
        bool, typer.Option("--apply", help="Accept the suggested tags and field values.")
    ] = False,
    mv: Annotated[
        bool, typer.Option("--mv", help="Print commands that move files to suggested folders.")
    ] = False,
) -> None:
    """Suggest tags, values, a folder and topics, with reasons.

    Example: lisd suggest ~/Downloads/invoice.pdf
    """
    if mv and (json or apply or show_all or strict or set(kind or []) - {KindOption.FOLDER}):
        raise UsageError("--mv prints only commands, for likely folders. Give other options apart.")
    usual: tuple[KindName, ...] = (
        ("folder",) if mv else ("tag",) if untagged else APPLICABLE if apply else KINDS
    )
    kinds = tuple(name for name in KINDS if name in kind) if kind else usual
    threshold = 0 if show_all and min_score is None else min_score
    wanted = Wanted(kinds, threshold, None if untagged else limit, strict)
    if untagged and files:
        raise UsageError("give either files or --untagged")
    if not (files or untagged) and sys.stdin.isatty():
        raise UsageError("name some files, pipe in a text, or give --untagged")
    files = files or ([] if untagged else [NO_FILE])
    library = open_library()
    suggestions = library.suggestions
    if apply:
        suggestions.require_applicable(wanted, files)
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
        elif mv:
            _write_move(advice)
        else:
            _write_advice(advice, wanted, is_first=not shown)
        shown.append(advice)
    if not library.count():
        message(empty_library(library.path))
    elif untagged and not shown and "tag" in kinds and not library.count("is:tagged"):
        message(_NO_TAGS_YET)
    elif apply:
        has_values = any(s.kind == "field" for advice in shown for s in advice.suggestions)
        changed = plural(suggestions.apply(shown), "document")
        message(f"Completed {changed}." if has_values else f"Tagged {changed}.")
    elif untagged and not shown:
        message("No untagged document has a suggestion.")
    if failed:
        raise typer.Exit(1)


def _backlog(suggestions: Suggestions, wanted: Wanted) -> list[Advice]:
    from lisd_cli.progress import progress_bar

    with progress_bar() as progress:
        return suggestions.untagged(wanted, progress)


def _folder(suggestions: Suggestions, folder: str, wanted: Wanted) -> list[Advice]:
    """As in the backlog, documents that get nothing are only counted."""
    from lisd_cli.progress import progress_bar

    with progress_bar() as progress:
        judged = suggestions.for_folder(folder, wanted, progress)
    found = [advice for advice in judged if advice.suggestions]
    message(f"{folder}: suggestions for {len(found):,} of {plural(len(judged), 'document')}.")
    return found


def _ask(
    suggestions: Suggestions, files: list[str], wanted: Wanted, failed: list[str]
) -> Iterator[Advice]:
    """A file that cannot be read is reported and added to `failed`, and the rest go on."""
    for file in files:
        try:
            if file == NO_FILE:
                yield suggestions.for_text(sys.stdin.buffer.read(), wanted)
            elif os.path.isdir(file):
                yield from _folder(suggestions, file, wanted)
            else:
                yield from suggestions.for_file(file, wanted)
        except LisdError as error:
            explain(error)
            failed.append(file)


def _write_move(advice: Advice) -> None:
    """To the likeliest folder, never over another file. A part of a file cannot be moved."""
    if advice.suggestions and not advice.part and advice.path != NO_FILE:
        folder = os.path.join(advice.suggestions[0].folder, "")
        write_bytes(os.fsencode(f"mv -n -- {_quoted(advice.path)} {_quoted(folder)}\n"))


def _quoted(path: str) -> str:
    """One word for the shell, which is also safe to print."""
    if path.isprintable():
        return shlex.quote(path)
    escapes = (chr(b) if chr(b) in _PLAIN else f"\\{b:03o}" for b in os.fsencode(path))
    return f"$'{''.join(escapes)}'"


def _write_advice(advice: Advice, wanted: Wanted, is_first: bool) -> None:
    if not is_first:
        write()
    write(styled(short_path(advice.path, advice.part), "link"))
    if not advice.suggestions:
        hint = "; --all shows the unlikely ones" if wanted.threshold and not wanted.strict else ""
        write(styled(f"  No suggestions{hint}.", "dim"))
    for suggestion in advice.suggestions:
        write(f"  {chance(suggestion):>4}  {styled(suggestion.attribute, 'bold')}")
        for evidence in suggestion.evidence:
            reason = claim(evidence, suggestion)
            write(f"        {safe(reason)}  {styled(f'[{evidence.query}]', 'dim')}")
        if examples := suggestion.evidence[0].examples:
            write(styled(f"        such as {', '.join(map(short_path, examples))}", "dim"))
