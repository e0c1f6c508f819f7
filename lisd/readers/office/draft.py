"""The text of a package as it is gathered, and the properties that its document states."""

from collections.abc import Iterable

from lisd.model.values import FieldValue
from lisd.readers.content import Content
from lisd.readers.limits import MAX_TEXT, check_size
from lisd.readers.metadata import parse_date, title_of
from lisd.readers.office.parts import Parts
from lisd.readers.outlining import TextBuilder

_LONGEST_LABEL = 80


class Draft:
    def __init__(self) -> None:
        self.text = TextBuilder()
        self.aside: list[str] = []
        self.pages = 0

    def add_line(self, line: str, is_heading: bool = False, is_prose: bool = True) -> None:
        if line and not line.isspace():
            start = self.text.length
            self.text.add(line)
            if not is_prose:
                self.text.mark_not_prose(start)
            elif is_heading:
                self.text.mark_heading(start)
            self.text.add("\n")
            check_size(self.text.length, MAX_TEXT, "of text")

    def add_lines(self, lines: Iterable[str], is_prose: bool = True) -> None:
        for line in lines:
            self.add_line(line, is_prose=is_prose)

    def add_content(self, content: Content) -> None:
        self.text.add_outlined(content.text, content.outline)
        self.text.add("\n")
        self.aside += [content.aside] if content.aside else []
        check_size(self.text.length, MAX_TEXT, "of text")

    def start_section(self, kind: str, name: str) -> None:
        self.text.start_section(" ".join([kind, *name[:_LONGEST_LABEL].split()]))

    def start_slide(self) -> None:
        self.pages += 1
        self.text.start_section(f"slide {self.pages}", self.pages)

    def finish(self, kind: str, parts: Parts, *properties: str) -> Content:
        """All three families describe themselves in Dublin Core, in the parts that are named."""
        stated: dict[str, str] = {}
        for name, element in (found for part in properties for found in parts.elements(part)):
            stated.setdefault(name, element.text or "")
            for attribute, value in element.items():
                stated.setdefault(attribute.rpartition("}")[2], value)
        text, outline = self.text.finish()
        date = parse_date(
            stated.get("created") or stated.get("creation-date") or stated.get("date", "")
        )
        counted = (stated.get("Pages") or stated.get("page-count", ""))[:9]
        pages = self.pages or (int(counted) if counted.isdecimal() else 0)
        return Content(
            text,
            kind,
            title_of(stated.get("title", ""), text),
            stated.get("initial-creator") or stated.get("creator", ""),
            date,
            aside="\n".join(self.aside),
            outline=outline,
            fields=(FieldValue("pages", float(pages), "metadata"),) if pages else (),
            date_source="metadata" if date else "",
        )
