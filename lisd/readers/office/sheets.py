"""The cells of an XLSX workbook, a line for each row."""

import datetime
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lisd.readers.office.parts import Dialect, Parts

_SHARED_STRINGS = Dialect(frozenset({"si"}), frozenset({"t"}), frozenset({"rPh"}), {})
_BUILT_IN_DATES = {14, 15, 16, 17, 22}
_LITERAL = r'"[^"]*"|\[[^]]*\]|\\.'  # in a number format
_PRINT_CODE = r'&(?:"[^"]*"|K\w{6}|\d+|.)'  # in a header or footer
_LAST_DAY = 2_900_000  # near the year 9999


def workbook_lines(parts: Parts) -> Iterator[str]:
    book = list(parts.elements("xl/workbook.xml"))
    from_1904 = any(element.get("date1904") in ("1", "true") for _, element in book)
    epoch = datetime.date(1904, 1, 1) if from_1904 else datetime.date(1899, 12, 30)
    tables = parts.matching(r"(?i)xl/sharedStrings\.xml")
    strings = [line for table in tables for line in parts.lines(table, _SHARED_STRINGS)]
    dated = _date_styles(parts)

    def shown(cell: Element) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(run.text or "" for run in cell.iterfind(".//{*}t"))
        value = cell.findtext(cell.tag[:-1] + "v")
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        if not value or kind not in ("s", "n"):
            return value or ""
        if kind == "s":
            return strings[int(value)]
        number = float(value)
        if cell.get("s") in dated and 0 <= number < _LAST_DAY:
            return str(epoch + datetime.timedelta(number))
        return value if value.isdigit() else f"{number:.15g}"  # 0.1, not 0.10000000000000001

    for sheet in parts.matching(r"xl/worksheets/[^/]+\.xml"):
        for name, element in parts.elements(sheet):
            if name == "row":
                yield "\t".join(filter(None, map(shown, element))).replace("_x000D_", "")
                element.clear()
            elif name == "headerFooter":
                yield re.sub(_PRINT_CODE, " ", " ".join(element.itertext()))
    yield from (element.get("name", "") for name, element in book if name == "sheet")


def _date_styles(parts: Parts) -> set[str]:
    """The cell styles that show a number as a date."""
    formats = set(map(str, _BUILT_IN_DATES))
    for name, element in parts.elements("xl/styles.xml"):
        if name == "numFmt":
            if re.search("[dDyY]", re.sub(_LITERAL, "", element.get("formatCode", ""))):
                formats.add(element.get("numFmtId", ""))
        elif name == "cellXfs":
            return {str(n) for n, style in enumerate(element) if style.get("numFmtId") in formats}
    return set()
