"""`lisd lattice explore`: questions go to standard error, and the accepted basis to the output."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from lisd import fca
from lisd.model.errors import UsageError
from lisd_cli.commands.lattice.source import Input, failures, takes_input
from lisd_cli.output import message, plural, safe, write


@takes_input
def explore(
    source: Input,
    session: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keeps the answers. Default: NAME.exploration.json."),
    ] = None,
) -> None:
    """Find implications by answering questions.

    QUERY names the attributes to explore, and --context gives the first examples. Every answer
    is saved, and the same command goes on from there.

    Example: lisd lattice explore even odd prime square
    """
    stem = f"{source.file.stem}." if source.file else ""
    session = session or Path(f"{stem}exploration.json")
    with failures("Name fewer attributes"):
        exploration = _resumed(session, source) if session.exists() else _begun(source)
        try:
            for question in exploration:
                _ask(exploration, question)
                exploration.save(session)
        except EOFError:
            exploration.save(session)
            message(f"Stopped. The answers are in {session}; the same command goes on.")
            return
        exploration.save(session)
    for premise, conclusion in exploration.accepted:
        nothing = not exploration.context.extent(premise)
        concluded = "(no object)" if nothing else ", ".join(conclusion)
        write(safe(f"{', '.join(premise) or '(anything)'} → {concluded}"))
    message(f"Finished, with {_sizes(exploration)}. They are in {session}, a context file.")


def _begun(source: Input) -> "fca.Exploration":
    if source.file:
        examples = replace(source, query=None).context()
        return fca.Exploration(examples.project(source.query) if source.query else examples)
    if source != Input(source.query):
        raise UsageError("only the examples of a --context FILE can be scaled or explored")
    if not source.query:
        raise UsageError("name the attributes to explore, or give examples with --context FILE")
    return fca.Exploration(fca.Context({}, source.query))


def _resumed(session: Path, source: Input) -> "fca.Exploration":
    exploration = fca.Exploration.load(session)
    if source.file or source.query:
        begun, now = _begun(source).context, exploration.context
        if set(begun.attributes) != set(now.attributes) or any(
            name not in now.objects or set(begun.intent([name])) != set(now.intent([name]))
            for name in begun.objects
        ):
            raise UsageError(
                f"{session} began with other attributes or examples; name a new file with "
                "--session, or give only --session to go on with that one"
            )
    message(f"Going on from {session}: {_sizes(exploration)}.")
    return exploration


def _ask(exploration: "fca.Exploration", question: "fca.Rule") -> None:
    """Until it is answered. EOFError means that the user wants to stop."""
    premise, conclusion = ", ".join(question.premise), ", ".join(question.conclusion)
    if not question.premise:
        asked = f"Does everything have {conclusion}?"
    elif question.support:
        asked = f"Does everything with {premise} also have {conclusion}?"
    else:
        asked = f"Is it true that nothing has {premise}, short of having every attribute?"
    while True:
        message("")
        answer = _line(f"{asked} [yes, no, quit] ").lower()
        if answer in ("q", "quit"):
            raise EOFError
        if answer in ("y", "yes"):
            exploration.accept()
            return
        if answer in ("n", "no") and (name := _line("Name a counterexample: ")):
            try:
                exploration.refute(name, _attributes(exploration, question, name))
                return
            except fca.ContextError as error:
                message(f"Not taken: {error}.")


def _attributes(exploration: "fca.Exploration", question: "fca.Rule", name: str) -> list[str]:
    others = [each for each in exploration.context.attributes if each not in question.premise]
    numbered = {str(number): each for number, each in enumerate(others, 1)}
    message("   ".join(f"[{number}] {each}" for number, each in numbered.items()))
    typed = _line(f"Which of these does {name} have? Numbers, or names between commas: ")
    named = {each.casefold(): each for each in others} | {each: each for each in others} | numbered
    words = [
        word
        for part in map(str.strip, typed.split(","))
        for word in ([part] if part.casefold() in named else part.split())
    ]
    return [*question.premise, *(named.get(w) or named.get(w.casefold(), w) for w in words)]


def _line(prompt: str) -> str:
    print(safe(prompt), end="", file=sys.stderr, flush=True)
    return input().strip()


def _sizes(exploration: "fca.Exploration") -> str:
    examples = plural(len(exploration.context.objects), "example")
    return f"{plural(len(exploration.accepted), 'implication')} and {examples}"
