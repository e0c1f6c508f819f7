"""The files that were left out, as people read them."""

from collections.abc import Iterable

from lisd.operations.inspection import Problem
from lisd_cli.output import short_path

_NO_LOSS = ("not a document", "a link to")


def problem_lines(problems: Iterable[Problem]) -> list[str]:
    """A locked file or a scan comes first, or a thousand pictures would bury it."""
    ordered = sorted(problems, key=lambda problem: problem.reason.startswith(_NO_LOSS))
    return [f"{short_path(file.path, file.part)}: {file.reason}" for file in ordered]
