"""The files that were left out, as people read them."""

from collections.abc import Iterable

from lisd.model.reasons import Cause
from lisd.operations.inspection import Problem
from lisd.readers.ocr import is_installed
from lisd_cli.output import short_path

_NO_LOSS = (Cause.NOT_A_DOCUMENT, Cause.LINK)


def problem_lines(problems: Iterable[Problem]) -> list[str]:
    """A locked or damaged file comes first, or a thousand pictures would bury it."""
    ordered = sorted(
        problems, key=lambda problem: (problem.cause in _NO_LOSS, problem.cause is Cause.NO_TEXT)
    )
    return [f"{short_path(file.path, file.part)}: {file.reason}" for file in ordered]


def why_no_ocr() -> str:
    if is_installed():
        return "OCR is turned off in the settings."
    return "To read scans and pictures, run `pip install '.[ocr]'` in lisd's folder."
