"""RTF and the binary Office formats (DOC, PPT, XLS), which anydoc converts."""

import re
from collections.abc import Iterator

import anydoc

from lisd.model.reasons import Cause, UnreadableError
from lisd.model.values import Section, Span
from lisd.readers.content import Content
from lisd.readers.metadata import first_line, parse_date, title_of
from lisd.readers.original import Original
from lisd.readers.outlining import outline_of

_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")  # a stream of a locked DOCX or XLSX
# anydoc skips these groups, so they are given to it as footnotes.
_RTF_MARGIN = re.compile(rb"\{(?:\\\*)?\\(?:(?:header|footer)[lrf]?|annotation)(?![a-z])")
# anydoc keeps a tracked deletion, and joins it to the word that has replaced it.
_RTF_DELETED = re.compile(rb"\{(?:\\[a-z]+-?\d*\s*)*?\\deleted(?![a-z0])(?:\\.|[^\\{}])*+\}")
_RTF_CREATED = re.compile(rb"\\creatim\s*\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)")


def read(original: Original) -> Content:
    is_ole = original.data.startswith(b"\xd0\xcf")
    return _read_ole(original.data) if is_ole else read_rtf(original.data)


def _read_ole(data: bytes) -> Content:
    kind = anydoc.format_from_bytes(data)
    if kind is None:
        if _ENCRYPTED_PACKAGE in data:
            raise UnreadableError("needs a password", Cause.LOCKED)
        raise UnreadableError("not a document (application/x-ole-storage)", Cause.NOT_A_DOCUMENT)
    text, headings = _convert(data, kind)
    if kind != "xlsx":
        return Content(text, kind, first_line(text), outline=outline_of(text, headings=headings))
    # A workbook's only headings are the names of its sheets.
    sheets = [Section(start, f"sheet {text[start:end]}") for start, end in headings]
    title = first_line(text[headings[0][1] :] if headings and not headings[0][0] else text)
    return Content(text, "xls", title, outline=outline_of(text, headings, sections=sheets))


def read_rtf(data: bytes) -> Content:
    data = _RTF_DELETED.sub(b"", data[max(data.find(b"{"), 0) :])
    text, headings = _convert(_RTF_MARGIN.sub(rb"{\\footnote", data), "rtf")
    title = title_of(_rtf_property(data, b"title"), text)
    created = _RTF_CREATED.search(data)
    date = parse_date(b"-".join(created.groups()).decode()) if created else None
    author, outline = _rtf_property(data, b"author"), outline_of(text, headings=headings)
    source = "metadata" if date else ""
    return Content(text, "rtf", title, author, date, outline=outline, date_source=source)


def _rtf_property(data: bytes, name: bytes) -> str:
    """The value is RTF itself, so it is converted as a document in the same code page."""
    value = re.search(rb"\{\\" + name + rb"\b([^{}]*)\}", data)
    code_page = re.search(rb"\\ansicpg\d+|$", data[:200])
    if not (value and code_page and value[1].strip()):
        return ""
    return _convert(rb"{\rtf1\ansi%b %b}" % (code_page[0], value[1]), "rtf")[0]


def _convert(data: bytes, kind: anydoc.Format) -> tuple[str, list[Span]]:
    """The text, and its headings."""
    # The document model, unlike anydoc's Markdown, has no marks inside words and no link targets.
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise UnreadableError("needs a password", Cause.LOCKED) from error
    except anydoc.ResourceLimitError as error:
        reason = f"larger than the converter allows ({error.limit})"
        raise UnreadableError(reason, Cause.TOO_LARGE) from error
    except anydoc.ConvertError as error:
        raise UnreadableError(f"damaged ({error})", Cause.DAMAGED) from error
    notes = [block for note in document.notes for block in note.blocks]
    lines: list[str] = []
    headings = []
    length = 0
    for block in document.blocks + notes:
        for line in filter(None, _lines([block])):
            if block.kind == "heading":
                headings.append((length, length + len(line)))
            lines.append(line)
            length += len(line) + 1
    return "\n".join(lines), headings


def _lines(blocks: list[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        yield block.text or _inline_text(block.content or [])
        yield from _lines(block.blocks or [])
        if listed := block.list:
            for item in listed.items:
                yield from _lines(item.blocks)
        if table := block.table:
            for row in table.grid:
                cells = filter(None, (slot.cell for slot in row))
                yield "\t".join(line for cell in cells for line in _lines(cell.blocks))


def _inline_text(inlines: list[anydoc.Inline]) -> str:
    return "".join(
        "\n" if inline.kind == "line_break" else inline.text or _inline_text(inline.content or [])
        for inline in inlines
    )
