"""Office Open XML: DOCX, PPTX and XLSX."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lisd.model.reasons import UnreadableError
from lisd.readers.content import Content
from lisd.readers.office.draft import Draft
from lisd.readers.office.parts import Dialect, Parts, relation_id
from lisd.readers.office.sheets import Workbook
from lisd.readers.original import Original

BODY = r"word/document\d*\.xml"
SLIDE = r"ppt/slides/[^/]+\.xml"
_OFFICE = Dialect(
    lines=frozenset({"p", "rt", "text", "v"}),
    text=frozenset({"t", "text", "v"}),
    hidden=frozenset({"Fallback", "moveFrom", "pPr", "rPr", "numCache", "fld"}),
    characters={"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"},
    marks={"pStyle": "val", "ph": "type", "altChunk": "id"},
)
# What a person sees beside the body. Layouts and masters hold only prompts.
_BESIDE = (
    r"word/(footnotes|endnotes|comments)\d*\.xml",
    r"ppt/(notesSlides|comments)/[^/]+\.xml",
    r"xl/(comments|threadedComments)[^.]*\.xml",
    r"\w+/(charts/chart|diagrams/data|drawings/drawing)\d*\.xml",
)
_MARGINS = r"word/(header|footer)\d*\.xml"
# A style's id is in the writer's language, and its name is not. Parsing all styles takes too long.
_STYLE = re.compile(
    rb'styleId="([^"]+)"[^>]*>\s*<\w+:name \w+:val="((?i:heading \d|title|toc \d))"'
)
_PROPERTIES = "docProps/core.xml"


def read_docx(parts: Parts, original: Original) -> Content:
    draft = Draft()
    listed = _STYLE.findall(parts.read("word/styles.xml"))
    styles = {key.decode(): name.decode().lower() for key, name in listed}
    for name in parts.matching(BODY):
        lines = parts.lines(name, _OFFICE)
        related: dict[str, str] = {}
        for index, line in enumerate([*lines.texts, ""]):
            style = ""
            for element, value in lines.marks.get(index, ()):
                if element == "altChunk":  # a page or a document that Word merges in on opening
                    related = related or parts.related(name)
                    chunk = related.get(value, "")
                    with suppress(UnreadableError):
                        draft.add_content(original.inner(parts.read(chunk), chunk))
                else:
                    style = style or styles.get(value, "")
            if style == "heading 1" and line.strip():
                draft.start_section("chapter", line)
            draft.add_line(line, is_heading=bool(style), is_prose=not style.startswith("toc"))
    _Beside(parts, draft).add_rest()
    for name in parts.matching(_MARGINS):
        draft.add_lines(parts.lines(name, _OFFICE).texts, is_prose=False)
    return draft.finish("docx", parts, _PROPERTIES, "docProps/app.xml")


def read_pptx(parts: Parts) -> Content:
    draft = Draft()
    beside = _Beside(parts, draft)
    related = parts.related("ppt/presentation.xml")
    listed = (one for name, one in parts.elements("ppt/presentation.xml") if name == "sldId")
    shown = filter(None, (related.get(relation_id(slide)) for slide in listed))
    for slide in dict.fromkeys([*shown, *parts.matching(SLIDE)]):
        draft.start_slide()
        lines = parts.lines(slide, _OFFICE)
        for index, line in enumerate(lines.texts):
            roles = {mark.value for mark in lines.marks.get(index, ())}
            draft.add_line(line, bool(roles & {"title", "ctrTitle"}), not roles & {"ftr", "dt"})
        beside.add_those_of(slide)
    beside.add_rest()
    return draft.finish("pptx", parts, _PROPERTIES)


def read_xlsx(parts: Parts) -> Content:
    draft = Draft()
    beside = _Beside(parts, draft)
    workbook = Workbook(parts)
    for sheet, name in workbook.sheets.items():
        draft.start_section("sheet", name)
        draft.add_lines(workbook.lines(sheet))
        draft.add_line(name, is_prose=False)  # last, or "Sheet1" would be the title
        beside.add_those_of(sheet)
    beside.add_rest()
    draft.aside += workbook.unformatted
    return draft.finish("xlsx", parts, _PROPERTIES)


class _Beside:
    """Adds notes, comments and charts, each once, to the slide or sheet that they belong to."""

    def __init__(self, parts: Parts, draft: Draft) -> None:
        self._parts = parts
        self._draft = draft
        self._waiting = dict.fromkeys(parts.matching(*_BESIDE))

    def add_those_of(self, owner: str) -> None:
        for name in self._claimed_by(owner):
            self._draft.add_lines(self._parts.lines(name, _OFFICE).texts)

    def add_rest(self) -> None:
        for name in self._waiting:
            self._draft.add_lines(self._parts.lines(name, _OFFICE).texts)

    def _claimed_by(self, owner: str) -> Iterator[str]:
        for name in self._parts.related(owner).values() if self._waiting else ():
            if name in self._waiting:
                del self._waiting[name]
                yield name
                yield from self._claimed_by(name)  # a sheet's drawing holds its charts
