"""Git's wildcards, as regular expressions.

Neither fnmatch nor pathspec knows classes such as `[[:digit:]]`, or reads `[z-a]` as git does.
"""

import re
import string

_CLASSES = {
    "alnum": string.ascii_letters + string.digits,
    "alpha": string.ascii_letters,
    "blank": " \t",
    "cntrl": "".join(map(chr, [*range(32), 127])),
    "digit": string.digits,
    "graph": string.ascii_letters + string.digits + string.punctuation,
    "lower": string.ascii_lowercase,
    "print": string.ascii_letters + string.digits + string.punctuation + " ",
    "punct": string.punctuation,
    "space": " \t\n\r",
    "upper": string.ascii_uppercase,
    "xdigit": string.hexdigits,
}
_STAR = "*"  # among the translated pieces, where a literal one is escaped


def compile_wildcards(pattern: str) -> re.Pattern[str] | None:
    """To match a whole relative path with. None if the pattern is malformed."""
    try:
        names = _names(pattern)
    except LookupError:  # it ends too early, or names an unknown class
        return None
    expression = ""
    for number, name in enumerate(names, 1):
        is_last = number == len(names)
        if len(name) < 2 or set(name) != {_STAR}:
            expression += _name(name) + ("" if is_last else "/")
        elif is_last:
            expression += ".+"
        elif not expression.endswith("/)*"):
            expression += "(?:[^/]+/)*"
    return re.compile(expression, re.DOTALL)


def _names(pattern: str) -> list[list[str]]:
    """The pieces between the slashes, each piece being a star or matching one character."""
    names: list[list[str]] = [[]]
    at = 0
    while at < len(pattern):
        is_escaped = pattern[at] == "\\"
        character, at = pattern[at + is_escaped], at + is_escaped + 1
        if character == "/":
            names.append([])
        elif is_escaped or character not in "*?[":
            names[-1].append(re.escape(character))
        elif character == "[":
            bracket, at = _bracket(pattern, at)
            names[-1].append(bracket)
        else:
            names[-1].append(_STAR if character == "*" else "[^/]")
    return names


def _bracket(pattern: str, at: int) -> tuple[str, int]:
    """What follows a `[`, and where it ends. The first member may be a `]`."""
    is_negated = pattern[at] in "!^"
    at += is_negated
    members, previous = "", ""
    while pattern[at] != "]" or not members:
        if named := re.compile(r"\[:([^]]*):]").match(pattern, at):
            members, previous, at = members + re.escape(_CLASSES[named[1]]), "", named.end()
            continue
        is_range = pattern[at] == "-" and bool(previous) and pattern[at + 1] != "]"
        at += is_range
        at += pattern[at] == "\\"
        character, at = pattern[at], at + 1
        if not is_range:
            members += re.escape(character)
        elif previous <= character:
            members += "-" + re.escape(character)
        previous = "" if is_range else character
    return f"(?!/)[{'^' if is_negated else ''}{members}]", at + 1


def _name(pieces: list[str]) -> str:
    """A run between two stars is taken where it first fits, or matching could take for ever."""
    runs = [""]
    for piece in pieces:
        if piece == _STAR:
            runs.append("")
        else:
            runs[-1] += piece
    if len(runs) == 1:
        return runs[0]
    return runs[0] + "".join(f"(?>[^/]*?{run})" for run in runs[1:-1]) + f"[^/]*{runs[-1]}"
