"""Data and logs. Their syntax, keys and stamps are searchable, but only worded values are prose."""

import re

from lisd.readers.content import Content
from lisd.readers.outlining import gaps, outline_of

_DESCRIBING = 1 << 16  # characters. Records are alike, so the first of them stand for the rest.
_JSON_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[nrt\\]")
_WORDS = re.compile(r"[^\W\d_]{2}[,.:;]? [^\W\d_]{2}|[\u3040-\u9fff]{2}")
_STRINGS = r'"((?:[^"\\\n]|\\.)*+)"?(?:\s*:())?'  # a key is a string that has the empty group
_VALUES = {
    "json jsonl ndjson geojson jsonc har ipynb po pot": _STRINGS,
    "xml svg xsd xsl xslt plist gpx kml rss atom opml xaml ui": r">([^<>]++)",
    "bib": r"(?i)\b(?:title|abstract|keywords)\s*=\s*[{\"]((?:[^{}\"]|\{[^{}]*\})*+)",
    "ics vcf": r"(?m)^(?:SUMMARY|DESCRIPTION|NOTE|LOCATION|FN|ORG)\b[^:\n]*:(.*(?:\n .*)*)",
    "log": r"(?m)^(?![ \t]|.{0,40}?(?:\d:\d\d:\d\d|\d\.\d{3}|\b(?:INFO|DEBUG|WARN|ERROR)))(.+)",
    "srt vtt": r"(?m)^(?!.*-->)(.+)",
    "lock sum map diff patch": r"\A(?!)()",
}
_PATTERNS = {kind: pattern for kinds, pattern in _VALUES.items() for kind in kinds.split()}
_TABLES = ("csv", "tsv")
_EMPTY_CELL = r"(?i)(?<![^,;\t\n\"])(?:true|false|null|none|nan|n/?a|yes|no)(?![^,;\t\n\"])|\t"


def is_data(kind: str) -> bool:
    return kind in _PATTERNS or kind in _TABLES


def read_data(text: str, kind: str) -> Content:
    if kind in _TABLES:
        # Marking the tabs keeps a phrase from running on into the next cell.
        not_prose = [found.span() for found in re.finditer(_EMPTY_CELL, text[:_DESCRIBING])]
        not_prose.append((_DESCRIBING, len(text)))
        column_names = (0, len(text[:_DESCRIBING].partition("\n")[0]))
        return Content(text, kind, outline=outline_of(text, not_prose, [column_names]))
    if _PATTERNS[kind] == _STRINGS:
        text = re.sub(r'"image/\w+": *"[^"]*"', "", text)  # the plots of a broken notebook
        text = _JSON_ESCAPE.sub(_unescaped, text)
    values = re.finditer(_PATTERNS[kind], text[:_DESCRIBING])
    prose = [found.span(1) for found in values if found.lastindex == 1 and _WORDS.search(found[1])]
    return Content(text, kind, outline=outline_of(text, gaps(prose, len(text))))


def _unescaped(found: re.Match[str]) -> str:
    if found[0][1] != "u":
        return " "
    units = bytes.fromhex(found[0].replace("\\u", ""))
    return units.decode("utf-16-be", "replace").replace("\n", " ")
