"""The cells of an XLSX workbook, a line for each row and a section for each sheet."""

import datetime
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lisd.readers.office.numbers import BUILT_IN, Shower, plain, shower
from lisd.readers.office.parts import Dialect, Parts, relation_id

_SHARED_STRINGS = Dialect(frozenset({"si"}), frozenset({"t"}), frozenset({"rPh"}), {})
_PRINT_CODE = r'&(?:"[^"]*"|K\w{6}|\d+|.)'  # in a header or footer
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_WORKBOOK = "xl/workbook.xml"


class Workbook:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        book = list(parts.elements(_WORKBOOK))
        from_1904 = any(element.get("date1904") in ("1", "true") for _, element in book)
        epoch = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)
        tables = parts.matching(r"(?i)xl/sharedStrings\.xml")
        self._strings = [
            line for name in tables for line in parts.lines(name, _SHARED_STRINGS).texts
        ]
        self._showers = _showers(parts, epoch)
        listed = [element for name, element in book if name == "sheet"]
        related = parts.related(_WORKBOOK)
        files = parts.matching(r"xl/worksheets/[^/]+\.xml")
        named = {related.get(relation_id(sheet)): sheet.get("name", "") for sheet in listed}
        if None in named:  # with no relations, they are in the order of their files
            named = dict(zip(files, (sheet.get("name", "") for sheet in listed), strict=False))
        self.sheets = {part: name for part, name in named.items() if part}  # in the order of tabs
        self.sheets |= {part: "" for part in files if part not in named}
        self.unformatted: dict[str, None] = {}  # numbers as typed, where they are shown otherwise

    def lines(self, sheet: str) -> Iterator[str]:
        for name, element in self._parts.elements(sheet):
            if name == "row":
                row = "\t".join(filter(None, map(self._shown, element)))
                yield _ESCAPE.sub(_unescaped, row) if "_x" in row else row
                element.clear()
            elif name == "headerFooter":
                yield re.sub(_PRINT_CODE, " ", " ".join(element.itertext()))

    def _shown(self, cell: Element) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(run.text or "" for run in cell.iterfind(".//{*}t"))
        value = cell.findtext(cell.tag[:-1] + "v")
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        if not value or kind not in ("s", "n"):
            return value or ""
        if kind == "s":
            return self._strings[int(value)]
        typed = value if value.isdigit() else plain(float(value))
        show = self._showers.get(cell.get("s", ""))
        if show is None:
            return typed
        shown = show(float(value))
        if shown != typed and not re.match(r"\d{4}-\d\d-\d\d|\d+:", shown):
            self.unformatted[typed] = None
        return shown


def _unescaped(found: re.Match[str]) -> str:
    character = chr(int(found[1], 16))
    return character if character.isprintable() else " "


def _showers(parts: Parts, epoch: datetime.datetime) -> dict[str, Shower | None]:
    """By the number of a cell style."""
    codes = {str(number): code for number, code in BUILT_IN.items()}
    for name, element in parts.elements("xl/styles.xml"):
        if name == "numFmt":
            codes[element.get("numFmtId", "")] = element.get("formatCode", "")
        elif name == "cellXfs":
            by_id = {number: shower(code, epoch) for number, code in codes.items()}
            return {str(n): by_id.get(style.get("numFmtId", "")) for n, style in enumerate(element)}
    return {}
