"""`lisd tag`."""

import os
from typing import Annotated

import typer

from lisd.model.errors import LisdError, UsageError
from lisd_cli.output import message, plural, safe, short_path, styled, write, write_json
from lisd_cli.session import Json, complete_tag, open_library
from lisd_cli.tagging import why_kept

app = typer.Typer(help="Give, take and organise tags.\n\nExample: lisd tag add finance/tax a.pdf")


def _as_tag(text: str) -> str:
    """With the tag forgotten, the first file of `*.pdf` would become one."""
    if "." in text and os.path.isfile(text):
        raise UsageError(f"{text} is a file. The tag comes first, as in `lisd tag add TAG FILE`.")
    return text.removeprefix("tag:")


Tag = Annotated[str, typer.Argument(autocompletion=complete_tag, callback=_as_tag)]
Files = Annotated[list[str] | None, typer.Argument(metavar="[FILE]...")]
Query = Annotated[str | None, typer.Option(metavar="Q", help="Every hit of this query.")]


@app.command()
def add(tag: Tag, files: Files = None, query: Query = None) -> None:
    """Tag files, or all hits of a query.

    Example: lisd tag add finance/tax --query 'tax return date:2024'
    """
    change = open_library().tags.add(tag, *files or (), query=query)
    message(f"Tagged {plural(change.changed, 'document')}.")


@app.command()
def remove(tag: Tag, files: Files = None, query: Query = None) -> None:
    """Take a tag from files, or from all hits of a query.

    Example: lisd tag remove todo notes/plan.md
    """
    change = open_library().tags.remove(tag, *files or (), query=query)
    message(f"Untagged {plural(change.changed, 'document')}.")
    if kept := why_kept(change, tag):
        raise LisdError(kept)


@app.command("list")
def list_tags(json: Json = False) -> None:
    """List the tags, with their counts and rules.

    Example: lisd tag list
    """
    counts = open_library().tags.counts()
    for entry in counts:
        if json:
            write_json(entry)
            continue
        notes = [f"implies {tag}" for tag in entry.implies]
        notes += [f"whatever matches {query}" for query in entry.queries]
        notes += ["manual"] if entry.manual else []
        notes += [f"{entry.automatic:,} automatic"] if entry.automatic else []
        write(f"{entry.count:7,}  {safe(entry.tag)}  {styled(', '.join(notes), 'dim')}".rstrip())
    if not counts:
        message("There are no tags yet. Run `lisd tag add TAG FILE`.")


@app.command()
def rename(old: Tag, new: Tag) -> None:
    """Rename a tag with all below it, or merge it into another.

    Example: lisd tag rename taxes finance/tax
    """
    change = open_library().tags.rename(old, new)
    message(f"Gave the new name to {plural(change.changed, 'document')}.")
    if change.in_files:
        message(why_kept(change, old))


@app.command()
def imply(
    tags: Annotated[list[str], typer.Argument(metavar="[TAG] TAG", autocompletion=complete_tag)],
    query: Annotated[
        str | None, typer.Option(metavar="Q", help="The premise is a query, and no tag.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Withdraw the rule.")] = False,
) -> None:
    """Add a rule that a tag, or a query, entails a tag.

    With --query, every document that matches it, now or later, has the tag.

    Example: lisd tag imply invoice finance
    """
    if len(tags) != (2 if query is None else 1):
        raise UsageError("name two tags, or give --query and one tag")
    library, premise, conclusion = open_library(), query or _as_tag(tags[0]), _as_tag(tags[-1])
    note = ""
    if query is None:
        library.tags.imply(premise, conclusion, holds=not remove)
    elif remove:
        library.tags.withdraw_query(query, conclusion)
    else:
        note = f" It matches {plural(library.tags.imply_query(query, conclusion), 'document')} now."
    message(f"{premise} {'no longer' if remove else 'now'} implies {conclusion}.{note}")


@app.command()
def reject(tag: Tag, files: Files = None, query: Query = None) -> None:
    """Never suggest a tag for these files again.

    Example: lisd tag reject finance notes/plan.md
    """
    change = open_library().tags.reject(tag, *files or (), query=query)
    message(f"Rejected it for {plural(change.changed, 'document')}.")


@app.command()
def manual(
    tag: Tag, off: Annotated[bool, typer.Option("--off", help="Suggest it again.")] = False
) -> None:
    """Never suggest a tag for any file.

    Example: lisd tag manual todo
    """
    open_library().tags.set_manual(tag, not off)
    message(f"{tag} {'may' if off else 'will never'} be suggested.")


@app.command("undo-automatic")
def undo_automatic() -> None:
    """Remove all tags that the daemon has applied.

    Example: lisd tag undo-automatic
    """
    change = open_library().tags.undo_automatic()
    message(f"Removed the automatic tags of {plural(change.changed, 'document')}.")


@app.command()
def attach(
    waiting: Annotated[str, typer.Argument(metavar="OLD", help="A path or id from `lisd status`.")],
    file: Annotated[str | None, typer.Argument(help="Default: the likely successor.")] = None,
) -> None:
    """Give a missing file's tags to another.

    Example: lisd tag attach notes/plan.md notes/roadmap.md
    """
    message(f"Attached them to {short_path(open_library().tags.attach(waiting, file))}.")


@app.command()
def drop(waiting: Annotated[list[str], typer.Argument(metavar="OLD...")]) -> None:
    """Delete the tags that wait for missing files.

    Example: lisd tag drop notes/plan.md
    """
    change = open_library().tags.drop(*waiting)
    message(f"Dropped the waiting tags of {plural(change.changed, 'document')}.")


@app.command()
def dump(
    rules: Annotated[
        bool, typer.Option("--rules", help="Also a line for each rule and manual tag.")
    ] = False,
) -> None:
    """Print your tags and values, as lines of JSON.

    Example: lisd tag dump --rules > tags.jsonl
    """
    tags = open_library().tags
    for line in tags.dump(rules=rules):
        write(line)
    if not rules and any(tag.implies or tag.queries or tag.manual for tag in tags.counts()):
        message("Your rules and manual tags are not in this dump. --rules adds them.")


@app.command()
def restore(file: Annotated[typer.FileBinaryRead, typer.Argument(help="A dump, or -.")]) -> None:
    """Add a dump's tags and rules, also to moved files.

    Example: lisd tag restore tags.jsonl
    """
    from lisd.model.reasons import UnreadableError
    from lisd.readers.decoding import decode

    try:
        lines = decode(file.read()).split("\n")
    except UnreadableError as error:
        raise LisdError(f"{file.name} is not text. Name the output of `lisd tag dump`.") from error
    restored = open_library().tags.restore(lines)
    rules = f"{plural(restored.rules, 'rule')} and " if restored.rules else ""
    message(f"Restored {rules}the tags of {plural(restored.tagged, 'document')}.")
    if restored.waiting:
        message(
            f"Not found: {plural(len(restored.waiting), 'file')}, such as {restored.waiting[0]}. "
            "Their tags are kept until they are indexed."
        )
