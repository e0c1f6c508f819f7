"""The `lisd` command. Only the module of the command that was typed is loaded."""

# ruff: noqa: E402
import gc

# Collecting costs a query a tenth of its time, and a bulk load more, for next to no garbage.
# Much of that tenth would be spent during the imports below.
gc.set_threshold(200_000)

import atexit
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from lisd.model.errors import LisdError, UsageError
from lisd_cli.crashes import explain_crashes
from lisd_cli.output import explain

# Each module has a Typer `app`, and these are its commands.
MODULES = {
    "commands.indexing": ("index", "watch", "forget"),
    "commands.query": ("query",),
    "commands.fields": ("fields",),
    "commands.map": ("map",),
    "commands.duplicates": ("duplicates",),
    "browse": ("browse",),
    "commands.serve": ("serve",),
    "commands.suggest": ("suggest",),
    "commands.documents": ("show", "related"),
    "commands.cat": ("cat",),
    "commands.tag": ("tag",),
    "commands.setting": ("set", "unset"),
    "commands.topic": ("topic",),
    "commands.stems": ("stems",),
    "commands.lattice": ("lattice",),
    "commands.health": ("status", "check", "rebuild", "backup"),
    "commands.service": ("service",),
}
GROUPS = ("tag", "topic", "lattice", "stems", "service")  # their `app` holds subcommands
TAKE_A_QUERY = ("query", "map", "duplicates", "browse", "lattice")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"lisd {version('lisd')}")
        raise typer.Exit


def options(
    store: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The store. Default: $LISD_STORE, else the user's data folder."
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Search, navigate and tag a folder of documents, on a concept lattice.

    Example: lisd index ~/Documents && lisd query invoice
    """
    from lisd_cli.session import choose_store

    choose_store(store)


def build_app(command: str = "") -> typer.Typer:
    """With just the module that has `command`, or with all if none has it."""
    wanted = [name for name, commands in MODULES.items() if command in commands]
    app = typer.Typer(
        name="lisd",
        add_completion=not wanted,
        context_settings={"help_option_names": ["-h", "--help"]},
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(options)
    for name in wanted or MODULES:
        module_app = import_module(f"lisd_cli.{name}").app
        if (group := MODULES[name][0]) in GROUPS:
            app.add_typer(module_app, name=group, no_args_is_help=True)
        else:
            app.add_typer(module_app)
    return app


def arrange(arguments: list[str]) -> tuple[str, list[str]]:
    """The command, and the arguments with `--store` first and a query's `-word` no option."""
    front: list[str] = []
    rest: list[str] = []
    remaining = iter(arguments)
    for argument in remaining:
        if argument == "--":
            rest += [argument, *remaining]
        elif argument.startswith("--store="):
            front.append(argument)
        elif argument == "--store" and (folder := next(remaining, None)) is not None:
            front += [argument, folder]
        elif rest and rest[0] in TAKE_A_QUERY and _is_negation(argument):
            rest.append(f" {argument}")
        else:
            rest.append(argument)
    return rest[0] if rest else "", front + rest


def _is_negation(argument: str) -> bool:
    return (
        argument.startswith("-") and not argument.startswith("--") and argument not in ("-0", "-h")
    )


def main() -> None:
    atexit.register(gc.freeze)
    explain_crashes()
    if not (sys.stdout and sys.stderr):  # closed, as by `>&-`
        nowhere = open(os.devnull, "w")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    command, arguments = arrange(sys.argv[1:])
    try:
        try:
            build_app(command)(arguments, prog_name="lisd")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:  # while a command's module loads; later ones are Typer's
        sys.exit(130)
    except MemoryError:
        explain(LisdError("out of memory. Free some, or raise `ulimit -v`."))
        sys.exit(1)
    except (LisdError, OSError) as error:
        explain(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
