"""LaTeX: the words of the printed page, with formulas and definitions as they are typed."""

import re
import unicodedata
from dataclasses import replace

from lisd.readers.content import Content
from lisd.readers.metadata import parse_date
from lisd.readers.written.markup import Markup

_MARK_NAMES = "`'^~=u.\"rHvck"
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_LETTERS = {"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "ae": "æ", "oe": "œ", "aa": "å"}
# \"o, \"{o}, \c c and \'{\i}, each perhaps in braces
_ACCENT = re.compile(r"""(\{)?\\([`'^~=."]|[urHvck](?=[ {])) ?(\{)?\\?([A-Za-z])(?(3)\})(?(1)\})""")
_LETTER = re.compile(rf"(\{{)?\\({'|'.join(_LETTERS)})(?![A-Za-z])(?(1)\}}|(?:\{{\}}| )?)")

_INSIDE = r"(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\}){0,200}+"  # of braces, with two more levels
_OPTIONS = r"\*?(?:\[[^]\n]{0,200}\]){0,2}"
_CODE = """
    verbatim Verbatim lstlisting minted alltt comment equation align alignat eqnarray gather
    multline displaymath math tikzpicture picture algorithmic thebibliography
"""
# Their arguments are not printed, or not as they stand.
_SETTINGS = """
    [a-zA-Z]{0,8}cite[a-z]{0,6} (?:eq|page|auto|name|c|C|v)?ref label index input include
    includegraphics usepackage documentclass bibliography(?:style)? [hv]space (?:this)?pagestyle
    (?:text)?color setcounter setlength href end
"""
_DEFINITION = (
    "(?:re)?new(?:command|environment|theorem)|providecommand|[egx]?def|let|Declare[A-Z]\\w+"
)
_MARKUP = Markup(
    "tex",
    (
        r"\\(?P<code>documentclass(?s:.{0,50000}?))\\begin\{document\}",
        rf"\\begin\{{(?P<hidden>(?P<block>{'|'.join(_CODE.split())})\*?)\}}"
        r"(?P<code>(?s:.*?))(?:\\end\{(?P=block)\*?\}|\Z)",
        rf"\\begin(?P<hidden>(?: ?\{{{_INSIDE}\}}{_OPTIONS}){{1,3}})",
        r"\\(?P<hidden>part|chapter|(?:sub){0,2}section|(?:sub)?paragraph|(?:frame)?title)"
        rf"{_OPTIONS}\{{(?P<heading>{_INSIDE})\}}",
        rf"\\(?P<hidden>(?:{'|'.join(_SETTINGS.split())}){_OPTIONS}\{{{_INSIDE}\}})",
        rf"\\(?P<hidden>url|texttt|path|lstinline|author|date){_OPTIONS}\{{(?P<code>{_INSIDE})\}}",
        r"\\verb\*?(?P<sign>[^\w\s])(?P<code>.{0,300}?)(?P=sign)",
        rf"\\(?P<code>(?:{_DEFINITION})(?![A-Za-z])[^{{\n]*+(?: ?\{{{_INSIDE}\}}{_OPTIONS})*+)",
        r"\\(?P<code>\[(?s:.{0,2000}?)\\\]|\((?s:.{0,500}?)\\\))",
        r"\\(?P<prose>(?:La|Bib)?TeX)",
        r"\\(?P<hidden>[A-Za-z@]++)\*?",
        r"\\(?P<code>[%&$#_{}])",
        r"\$(?P<code>\$[^$]{1,2000}+\$)\$",
        r"\$(?P<code>[^$]{1,500}+)\$",
        r"%(?P<code>.*)",
        r"\{",
        r"\}",
    ),
)
# Where no space is typed, these still part two words.
_BREAK = re.compile(r"\}(?=\{)|\\(?:\\|[ ,;:]|(?=footnote|thanks))|(?<!\\)~")


def read_latex(source: str) -> Content:
    text = _ACCENT.sub(_accented, source)
    text = _LETTER.sub(lambda found: _LETTERS[found[2]], text).replace("\\-", "")
    title, author, date = (_argument(name, text) for name in ("title", "author", "date"))
    day = parse_date(date)
    content = _MARKUP.read(_BREAK.sub(_spaced, text))
    return replace(
        content, title=title, author=author, date=day, date_source="header" if day else ""
    )


def _spaced(found: re.Match[str]) -> str:
    return {"}": "} ", "\\": " \\"}.get(found[0], " ")


def _accented(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[4] + _MARKS[_MARK_NAMES.index(found[2])])


def _argument(command: str, text: str) -> str:
    found = re.search(rf"(?m)^[ \t]*\\{command}(?:\[[^]\n]*\])?\{{({_INSIDE})\}}", text)
    if not found:
        return ""
    value = re.sub(r"\s*\\and\b", ",", re.sub(r"\\thanks\{[^}]*\}", "", found[1]))
    return re.sub(r"\\[A-Za-z]+|\\\\|~", " ", value).replace("{", "").replace("}", "")
