"""`lisd query`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from lisd.model.errors import UsageError
from lisd.query.results import Answer
from lisd_cli import answers
from lisd_cli.output import empty_library, message, write, write_json, write_paths
from lisd_cli.session import (
    Json,
    Offset,
    QueryWords,
    Reverse,
    Sort,
    Steps,
    join_query,
    open_library,
)

if TYPE_CHECKING:
    from lisd.query.navigation.map import Map

app = typer.Typer()


@app.command()
def query(
    words: QueryWords = None,
    json: Json = False,
    count: Annotated[bool, typer.Option("--count", help="Print the number of hits.")] = False,
    paths: Annotated[bool, typer.Option("--paths", help="Print the paths of all hits.")] = False,
    null: Annotated[bool, typer.Option("-0", help="Print paths that end in NUL.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Hits to list. Default: 10, or all paths."),
    ] = None,
    any_word: Annotated[
        bool, typer.Option("--any", help="Free text: any word may match, the best come first.")
    ] = False,
    sort: Sort = None,
    reverse: Reverse = False,
    offset: Offset = 0,
    steps: Steps = None,
) -> None:
    """Find documents, and the ways to narrow or widen the search.

    \b
    wing flutter     both words      "boundary layer"    as written
    a OR b, -a, ( )  Boolean         aero*  *kosten      a word's start or end
    about:flutter    a key term      tag:finance         a tag, or one below it
    in:papers/2024   a folder        date:2023-06..2024  a date or a range
    status:final     a field's value rating:3..5         numbers; also '>3'
    from:example.org a sender        has:attachment      any value of a field
    subject: type: lang: author: title: name: path: is:untagged; see `lisd fields`

    Example: lisd query wing -flutter date:2024
    """
    if json + count + (paths or null) > 1:
        raise UsageError("choose one of --json, --count and --paths")
    library, text = open_library(), join_query(words)
    if count:
        found = library.count(text, any_word=any_word)
        write(str(found))
    elif paths or null:
        hits = library.paths(
            text, limit=limit, any_word=any_word, sort=sort, reverse=reverse, offset=offset
        )
        write_paths(hits, null)
        found = len(hits)
    else:
        answer = library.query(
            text,
            limit=10 if limit is None else limit,
            any_word=any_word,
            steps=steps,
            fold=not json,
            sort=sort,
            reverse=reverse,
            offset=offset,
        )
        has_options = json or sort or reverse or offset or (limit, steps) != (None, None)
        if not (text or has_options) and (outline := library.map()).subjects:
            _write_overview(outline, answer)
        else:
            write_json(answer) if json else answers.write_answer(answer)
        found = answer.count
        if not (json or any_word or '"' in text) and {"or", "not", "|"} & set(text.split()):
            message("Only OR and NOT in capitals are operators; here they are words to find.")
    if not found and not library.count():
        message(empty_library(library.path))


def _write_overview(outline: "Map", answer: Answer) -> None:
    """With nothing asked, the map says more than the ten newest documents would."""
    from lisd_cli.commands.map import write_map

    write_map(outline)
    others = tuple(step for step in answer.refinements if step.kind != "subject")
    answers.write_ways(replace(answer, refinements=others))
