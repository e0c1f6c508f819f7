"""`lisd map`."""

import shlex
from typing import TYPE_CHECKING

import typer

from lisd_cli.output import empty_library, message, plural, safe, styled, width, write, write_json
from lisd_cli.session import Json, QueryWords, join_query, open_library

if TYPE_CHECKING:
    from lisd.query.navigation.map import Map, MappedSubject

app = typer.Typer()


@app.command("map")
def map_command(words: QueryWords = None, json: Json = False) -> None:
    """Outline the subjects of the library, or of a query's hits.

    Example: lisd map date:2024
    """
    library = open_library()
    outline = library.map(join_query(words))
    write_json(outline) if json else write_map(outline)
    if not outline.count and not library.count():
        message(empty_library(library.path))
    elif outline.count and not outline.subjects and not library.map().subjects:
        message("There are no subjects yet: they take ten described documents with common words.")


def write_map(outline: "Map") -> None:
    """The count, a line for each subject with those below it on the next, and how to go on."""
    write(styled(plural(outline.count, "document"), "bold"))
    if not outline.subjects:
        return
    write()
    digits = len(f"{outline.count:,}")
    for subject in outline.subjects:
        _write_subject(subject, digits)
    if others := outline.count - sum(subject.count for subject in outline.subjects):
        write(f"{others:>{digits},}  " + styled("in none of these", "dim"))
    first = outline.subjects[0]
    query, tag = shlex.quote(first.query), shlex.quote(first.name.replace(" ", "-"))
    write()
    write(styled("Open one  ", "bold") + safe(f"lisd query {query}"))
    write(styled("Tag it    ", "bold") + safe(f"lisd tag add {tag} --query {query}"))


def _write_subject(subject: "MappedSubject", digits: int) -> None:
    start = f"{subject.count:>{digits},}  "
    terms = list(subject.terms)
    while terms and len(start + subject.name + "  " + ", ".join(terms)) > width():
        terms.pop()
    note = "  " + styled(", ".join(terms), "dim") if terms else ""
    write(start + styled(subject.name, "bold") + note)
    indent, line, used = " " * (digits + 4), "", 0
    for inner in subject.subjects:
        name, count = f"/{inner.name} ", f"({inner.count:,})"
        if line and len(indent) + used + len(name + count) > width():
            write(indent + line.rstrip())
            line, used = "", 0
        line, used = line + safe(name) + styled(count, "dim") + "  ", used + len(name + count) + 2
    if line:
        write(indent + line.rstrip())
