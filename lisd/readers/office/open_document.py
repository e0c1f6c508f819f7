"""OpenDocument: ODT, ODS, ODP and ODG."""

import re

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.content import Content
from lisd.readers.office.draft import Draft
from lisd.readers.office.parts import Dialect, Mark, Parts

TYPES = {"text": "odt", "spreadsheet": "ods", "presentation": "odp", "graphics": "odg"}
_FIELDS = ("page-number", "page-count", "sheet-name")  # saved as placeholders: "<number>", "???"
_OPEN_DOCUMENT = Dialect(
    lines=frozenset({"p", "h", "title", "desc", "ruby-text", "annotation", "creator"}),
    text=frozenset({"p", "h"}),
    hidden=frozenset({"tracked-changes", "binary-data", "note-citation", "date-string", *_FIELDS}),
    characters={"s": " ", "tab": "\t", "line-break": "\n"},
    marks={"h": "outline-level", "page": "name", "table": "name", "frame": "class"},
)


def read_open_document(parts: Parts) -> Content:
    if any(name == "encryption-data" for name, _ in parts.elements("META-INF/manifest.xml")):
        raise UnreadableError("needs a password", Cause.LOCKED)
    family = re.search(rb"opendocument\.([a-z]+)", parts.read("mimetype"))
    kind = TYPES.get(family[1].decode(), "odf") if family else "odf"
    draft = Draft()
    body = parts.lines("content.xml", _OPEN_DOCUMENT)
    sheets = []
    for index, line in enumerate([*body.texts, ""]):
        is_heading = False
        for mark in body.marks.get(index, ()):
            is_heading |= mark.element == "h" or mark == Mark("frame", "title")
            if mark.element == "page":
                draft.start_slide()
            elif mark.element == "table" and kind == "ods":
                draft.start_section("sheet", mark.value)
                sheets.append(mark.value)
            elif mark == Mark("h", "1") and kind == "odt" and line.strip():
                draft.start_section("chapter", line)
        draft.add_line(line, is_heading)
    draft.aside += sheets
    if kind not in ("odp", "odg") and "styles.xml" in parts.names:  # else the masters' prompts
        draft.add_lines(parts.lines("styles.xml", _OPEN_DOCUMENT).texts, is_prose=False)
    for name in parts.matching(r".+/content\.xml"):
        draft.add_lines(parts.lines(name, _OPEN_DOCUMENT).texts)
    return draft.finish(kind, parts, "meta.xml")
