"""Reading a markup language by a table of patterns, with every word left on its line.

The names of a pattern's groups say what becomes of their text. The rest of a match is dropped.

    prose    shown, and read for further markup
    heading  the same, as a heading
    code     shown as it is, but not prose
    hidden   searchable, but not shown
    link     the same, and the target of a link
    name     shown, and the target of a link

A group with any other name serves only its pattern.
"""

# mypyc: compile

import re
from collections.abc import Sequence
from typing import Final

from lisd.readers.content import Content
from lisd.readers.outlining import TextBuilder
from lisd.readers.written.references import link_fields

_ROLE: Final = re.compile(r"\(\?P<(prose|heading|code|hidden|link|name)>")
_DEEPEST: Final = 8  # markup within markup


class Markup:
    def __init__(self, kind: str, patterns: Sequence[str]) -> None:
        """Each pattern starts with a plain character, since `re` then skips quickly to the next.

        One for the start of a line starts with a line feed, which the first line is given too.
        """
        self.kind = kind
        self.roles: dict[int, list[tuple[int, str]]] = {}  # by the empty group that ends a pattern
        alternatives = []
        before = 0
        for pattern in patterns:
            groups = re.findall(r"\(\?P<(\w+)>", pattern)
            roles = [(before + 1 + index, role) for index, role in enumerate(groups)]
            before += len(groups) + 1
            self.roles[before] = [role for role in roles if _ROLE.match(f"(?P<{role[1]}>")]
            alternatives.append(_ROLE.sub("(", pattern) + "()")
        self.pattern = re.compile("|".join(alternatives))
        assert self.pattern.groups == before, "every group needs a name"

    def read(self, source: str) -> Content:
        reading = _Reading(self, "\n" + source)
        reading.read(0, len(source) + 1, _DEEPEST)
        text, outline = reading.text.finish()
        return Content(
            text,
            self.kind,
            aside="\n".join(dict.fromkeys(reading.hidden)),
            outline=outline,
            fields=link_fields(reading.targets),
        )


class _Reading:
    def __init__(self, markup: Markup, source: str) -> None:
        self.text = TextBuilder()
        self.hidden: list[str] = []
        self.targets: list[str] = []
        self._markup = markup
        self._source = source
        self._position = 1  # up to which the source is dealt with: so far, the added line feed

    def read(self, start: int, end: int, depth: int) -> None:
        if depth:
            for found in self._markup.pattern.finditer(self._source, start, end):
                self._show(found.start())
                for group, role in self._markup.roles[found.lastindex or 0]:
                    first, last = found.span(group)
                    if first < last:
                        self._drop(first)
                        self._take(role, first, last, depth)
                self._drop(found.end())
        self._show(end)

    def _take(self, role: str, start: int, end: int, depth: int) -> None:
        mark = self.text.length
        if role in ("prose", "heading"):
            self.read(start, end, depth - 1)
        elif role in ("code", "name"):
            self._show(end)
        else:
            self.hidden.append(self._source[start:end])
        if role == "heading":
            self.text.mark_heading(mark)
        elif role == "code":
            self.text.mark_not_prose(mark)
        elif role in ("link", "name"):
            self.targets.append(self._source[start:end])

    def _show(self, end: int) -> None:
        if end > self._position:
            self.text.add(self._source[self._position : end])
            self._position = end

    def _drop(self, end: int) -> None:
        if end > self._position:
            if lines := self._source.count("\n", self._position, end):
                self.text.add("\n" * lines)
            self._position = end


def emphasis(sign: str) -> str:
    """The pattern for words between two such signs, on one line or two, and not inside a word."""
    sign = re.escape(sign)
    line = rf"[^\n{sign}]{{0,300}}"
    return (
        rf"{sign}(?<![^\s(\[\"'“‘]{sign})(?=[^\s{sign}])(?P<prose>{line}+(?:\n{line}+)?)"
        rf"(?<=\S){sign}(?![\w/])"
    )
