"""What is written for machines in any text: URLs, addresses, paths, names and lines of code."""

# mypyc: compile

import re
from typing import Final

from librt.strings import isalnum, isalpha, isspace
from mypy_extensions import i32, i64

from lisd.model.values import Span

# It is tried only on a run of characters in which one of `_is_sign` joins a letter to something.
_TECHNICAL: Final = re.compile(
    r"""
      [@\\=] | [^\W_]_+[^\W_] | ^_ | ::          # an address, a command, an identifier
    | ^[~.]*/ | /.*[/.][^\W\d] | :// | \w!\w.*!       # a path or a URL, but not and/or
    | \w\w\.(?!js\b)[a-z] | \b[a-z][\w-]*\.js\b  # a host or a file, but not e.g. or Node.js
    | \w\((?!e?[ns]?\)\W*$)\w | \w\(\)           # a call, but not word(s)
    """,
    re.VERBOSE,
)
_CLOSING: Final = ".,;:!?)]'"
_PROMPTS: Final = ("$ ", "#include", "#define", "#if", "#endif", "#!/")
_FIRST_UNSPACED: Final = 0x0E00  # from Thai on, an address may touch the words around it
_LONGEST_WORD: Final = 64  # a longer run of ASCII is a hash or encoded data
_LONGEST_CODE_LINE: Final = 200  # a longer line is a paragraph, whatever it ends in


def technical_spans(text: str, start: i64, end: i64) -> list[Span]:
    """Those of `text[start:end]`, in order. They do not overlap."""
    spans: list[Span] = []
    while start < end:
        line_end: i64 = text.find("\n", start, end)
        if line_end < 0:
            line_end = end
        before = len(spans)
        _add_runs(text, start, line_end, spans)
        if _is_code_line(text, start, line_end, len(spans) > before):
            del spans[before:]
            spans.append((start, line_end))
        start = line_end + 1
    return spans


def _add_runs(text: str, start: i64, end: i64, spans: list[Span]) -> None:
    suspect = False
    for position in range(start, end):
        code: i32 = ord(text[position])
        if 97 <= code <= 122:  # a to z, which is most of any text
            continue
        if _ends_run(code):
            if suspect or position - start > _LONGEST_WORD:
                _add_run(text, start, position, spans)
            start, suspect = position + 1, False
        elif _is_sign(code) and position + 1 < end:
            following: i32 = ord(text[position + 1])
            if code == ord("("):
                suspect = suspect or (position > start and isalnum(ord(text[position - 1])))
            else:
                suspect = suspect or isalpha(following) or code == ord("=") or code == ord("@")
    if suspect or end - start > _LONGEST_WORD:
        _add_run(text, start, end, spans)


def _add_run(text: str, start: i64, end: i64, spans: list[Span]) -> None:
    run = text[start:end]
    if run.startswith(("#", "(#")):  # a tag, such as #to_read
        return
    if (len(run) > _LONGEST_WORD and run.isascii()) or _TECHNICAL.search(run.lstrip("([")):
        spans.append((start, start + len(run.rstrip(_CLOSING))))


def _ends_run(code: i32) -> bool:
    if code < 128:
        return code <= 32 or code == ord('"') or code == ord("|")
    return code >= _FIRST_UNSPACED or isspace(code)


def _is_sign(code: i32) -> bool:
    return (
        code == ord(".")
        or code == ord("/")
        or code == ord("@")
        or code == ord("\\")
        or code == ord("_")
        or code == ord("=")
        or code == ord("(")
        or code == ord("!")
        or code == ord(":")
    )


def _is_code_line(text: str, start: i64, end: i64, has_technical_run: bool) -> bool:
    while start < end and isspace(ord(text[start])):
        start += 1
    if start == end or end - start > _LONGEST_CODE_LINE:
        return False
    first: i32 = ord(text[start])
    last: i32 = ord(text[end - 1])
    if last == ord(";"):
        return has_technical_run or " = " in text[start:end]
    if first == ord("$") or first == ord("#"):
        return text[start:end].startswith(_PROMPTS) and not text[start + 2].isdigit()
    return last == ord("{")
