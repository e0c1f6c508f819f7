"""LaTeX source, with its accents spelled as the printed page shows them."""

import re
import unicodedata

from lisd.readers.content import Content
from lisd.readers.metadata import parse_date

_MARK_NAMES = "`'^~=u.\"rHvck"
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_LETTERS = {"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "ae": "æ", "oe": "œ", "aa": "å"}
# \"o, \"{o}, \c c and \'{\i}, each perhaps in braces
_ACCENT = re.compile(r"""(\{)?\\([`'^~=."]|[urHvck](?=[ {])) ?(\{)?\\?([A-Za-z])(?(3)\})(?(1)\})""")
_LETTER = re.compile(rf"(\{{)?\\({'|'.join(_LETTERS)})(?![A-Za-z])(?(1)\}}|(?:\{{\}}| )?)")


def read_latex(source: str) -> Content:
    text = _ACCENT.sub(_accented, source)
    text = _LETTER.sub(lambda found: _LETTERS[found[2]], text).replace("\\-", "")
    title, author, date = (_argument(name, text) for name in ("title", "author", "date"))
    return Content(text, "tex", title, author, parse_date(date))


def _accented(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[4] + _MARKS[_MARK_NAMES.index(found[2])])


def _argument(command: str, text: str) -> str:
    found = re.search(
        rf"(?m)^[ \t]*\\{command}(?:\[[^]\n]*\])?\{{((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}", text
    )
    if not found:
        return ""
    value = re.sub(r"\s*\\and\b", ",", re.sub(r"\\thanks\{[^}]*\}", "", found[1]))
    return re.sub(r"\\[A-Za-z]+|\\\\|~", " ", value).replace("{", "").replace("}", "")
