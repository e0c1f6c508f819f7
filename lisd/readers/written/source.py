"""Source code and settings. Only the comments and the names that a file defines are prose."""

import re
from collections.abc import Iterator
from functools import cache

from lisd.model.values import Span
from lisd.readers.content import Content
from lisd.readers.outlining import gaps, outline_of

# Each alternative starts with a plain character, so that `re` skips quickly to the next. What is in
# no group, such as a string, is matched only so that no comment is seen inside it.
_STRING = r'"(?:[^"\\\n]|\\.){0,500}+"|' + r"'(?:[^'\\\n]|\\.){0,200}+'"


def _to_line_end(sign: str) -> str:
    return rf"{sign}(.*(?:\n[ \t]*+{sign}.*)*+)"


def _between(opening: str, closing: str) -> str:
    return rf"{opening}((?s:.*?))(?:{closing}|\Z)"


_HASH = _to_line_end(r"#(?<![^\s]#)")
_C = _between(r"/\*(?<![\w*.]/\*)", r"\*/")
_SLASHES = _to_line_end("//(?<!://)")
_DOCSTRING = "|".join(
    rf"\n[ \t]*+[rR]?{_between(quotes, quotes)}|{quotes}(?s:.*?)(?:{quotes}|\Z)"
    for quotes in ('"""', "'''")
)
_COMMENTS = {
    "py pyi pyw pyx jl ex exs": f"{_DOCSTRING}|{_HASH}|{_STRING}",
    "sh bash zsh fish ksh rb pl pm r ps1 tcl awk mk cmake nix nim tf yaml toml conf cfg env"
    " properties service desktop": f"{_HASH}|{_STRING}",
    "c h cc cpp cxx c++ hh hpp hxx cu cs java kt kts scala groovy gradle swift go rs js jsx mjs cjs"
    " ts tsx php dart zig proto sol mm css scss less vue svelte v sv": f"{_C}|{_SLASHES}|{_STRING}",
    "sql lua hs elm ada adb ads vhd vhdl": f"{_C}|{_to_line_end('--')}|{_STRING}",
    "el lisp scm rkt clj cljs asm s ini": f"{_to_line_end(';')}|{_HASH}",
    "m erl sty cls bst dtx": f"{_to_line_end('%')}|{_SLASHES}",
    "ml mli fs pas": "|".join((_between(r"\(\*", r"\*\)"), _SLASHES)),
    "f f90 f95": _to_line_end("!"),
    "bat cmd": r"\n[ \t]*+(?i:rem |::)(.*)",
    "vb vbs bas": _to_line_end("'"),
}
_SYNTAX = {kind: syntax for kinds, syntax in _COMMENTS.items() for kind in kinds.split()}
_DEFINITION = re.compile(
    r"\n[ \t]{0,8}+(?:(?:export|default|public|private|protected|static|abstract|final|async|pub"
    r"|local|data|typedef)\ ){0,3}+\(?(?:def|class|function|func|fn|fun|struct|enum|interface|trait"
    r"|module|sub|defun|defn|defmodule|subroutine|(?i:create\ table))\ +(?:\([^()\n]*\)\ )?(\w{3,})"
    r"|\n(?:[A-Za-z_][\w:<>]*+[ *&]++){0,5}(\w{3,}+)(?:\ <-\ function)?\([^;{}]{0,300}\)\s{0,9}\{"
)
# Names that every program has
_USUAL_NAME = re.compile(r"(?i)main|init|new|run|get|set|test|setup|teardown|usage|__\w+__|_.*")
_LEGAL = re.compile(
    r"Copyright (?:\([cC]\)|©|\d{4})|SPDX-|Licensed (?:under|to)|Permission is hereby"
    r"|is free software|Redistribution and use"
)
# Within a comment: lines for tools, examples, and the marks of documentation
_FOR_TOOLS = re.compile(
    r"\A(?:!.*|\s*(?:-\*-|noqa|type:|pylint|pragma|fmt:|eslint|prettier|vim?:|shellcheck|mypyc?:).*)"
    r"|`+[^`\n]+`+|>>> .*(?:\n[ \t]*\S.*)*+|:(?:param|type|returns?|rtype|raises)\b[^:\n]*:"
    r"|@param[ \t]+(?:\{[^}\n]*\}[ \t]+)?\S+|TODO|FIXME|XXX|Args:|Returns:|Raises:|</?\w+>"
)


def is_source(kind: str) -> bool:
    return kind in _SYNTAX


def read_source(text: str, kind: str, own_names: bool = True) -> Content:
    """A language that is not known is taken to write its comments as a shell does."""
    prose = list(_comments(text, _SYNTAX.get(kind, _SYNTAX["sh"])))
    for_tools = [
        (start + found.start(), start + found.end())
        for start, end in prose
        for found in _FOR_TOOLS.finditer(text[start:end])
    ]
    if own_names:
        prose += (span for span in _groups(_DEFINITION, text) if _is_own(text[span[0] : span[1]]))
    return Content(text, kind, outline=outline_of(text, gaps(sorted(prose), len(text)) + for_tools))


def _is_own(name: str) -> bool:
    return not _USUAL_NAME.fullmatch(name)


def _comments(text: str, syntax: str) -> Iterator[Span]:
    """Each comment, up to where a licence starts in it."""
    for start, end in _groups(_compiled(syntax), text):
        legal = _LEGAL.search(text, start, end)
        yield start, legal.start() if legal else end


@cache
def _compiled(syntax: str) -> re.Pattern[str]:
    return re.compile(syntax)


def _groups(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    """The span of the one group that each match has, if it has one."""
    for found in pattern.finditer("\n" + text):
        if found.lastindex:
            start, end = found.span(found.lastindex)
            yield start - 1, end - 1
