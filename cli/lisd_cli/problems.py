"""The files that were left out, as people read them."""

from collections import defaultdict
from collections.abc import Iterable

from lisd.model.extras import install_command
from lisd.model.reasons import Cause
from lisd.operations.inspection import Problem
from lisd.readers.ocr import is_installed
from lisd_cli.output import plural, short_path

_NO_LOSS = (Cause.NOT_A_DOCUMENT, Cause.LINK)
_MOST_APART = 2


def problem_lines(problems: Iterable[Problem]) -> list[str]:
    return [f"{short_path(file.path, file.part)}: {file.reason}" for file in _in_order(problems)]


def brief_problem_lines(problems: Iterable[Problem]) -> list[str]:
    """Many pictures or links that were left out for one reason share a line."""
    lines, alike = [], defaultdict(list)
    for file in _in_order(problems):
        if file.cause in _NO_LOSS or file.cause is Cause.NO_TEXT:
            alike[file.cause if file.cause in _NO_LOSS else file.reason].append(file)
        else:
            lines += problem_lines([file])
    for files in alike.values():
        if len(files) > _MOST_APART:
            lines.append(f"{plural(len(files), 'file')}, such as {problem_lines(files[:1])[0]}")
        else:
            lines += problem_lines(files)
    return lines


def _in_order(problems: Iterable[Problem]) -> list[Problem]:
    """A locked or damaged file comes first, or a thousand pictures would bury it."""
    return sorted(problems, key=lambda file: (file.cause in _NO_LOSS, file.cause is Cause.NO_TEXT))


def why_no_ocr() -> str:
    if is_installed():
        return "OCR is turned off in the settings."
    return f"To read scans and pictures, run `{install_command('ocr')}`, then `lisd index`."
