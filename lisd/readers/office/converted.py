"""RTF and the binary Office formats (DOC, PPT, XLS), which anydoc converts."""

import re
from collections.abc import Iterator

import anydoc

from lisd.model.reasons import UnreadableError
from lisd.readers.content import Content
from lisd.readers.metadata import first_line, parse_date, title_of

_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")  # a stream of a locked DOCX or XLSX
# anydoc skips these groups, so they are given to it as footnotes.
_RTF_MARGIN = re.compile(rb"\{(?:\\\*)?\\(?:(?:header|footer)[lrf]?|annotation)(?![a-z])")
# anydoc keeps a tracked deletion, and joins it to the word that has replaced it.
_RTF_DELETED = re.compile(rb"\{(?:\\[a-z]+-?\d*\s*)*?\\deleted(?![a-z0])(?:\\.|[^\\{}])*+\}")
_RTF_CREATED = re.compile(rb"\\creatim\s*\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)")


def read_ole(data: bytes) -> Content:
    kind = anydoc.format_from_bytes(data)
    if kind is None:
        locked = _ENCRYPTED_PACKAGE in data
        raise UnreadableError(
            "needs a password" if locked else "not a document (application/x-ole-storage)"
        )
    text = _convert(data, kind)
    return Content(text, "xls" if kind == "xlsx" else kind, first_line(text))


def read_rtf(data: bytes) -> Content:
    data = _RTF_DELETED.sub(b"", data[data.index(b"{") :])
    text = _convert(_RTF_MARGIN.sub(rb"{\\footnote", data), "rtf")
    title = title_of(_rtf_property(data, b"title"), text)
    created = _RTF_CREATED.search(data)
    date = parse_date(b"-".join(created.groups()).decode()) if created else None
    return Content(text, "rtf", title, _rtf_property(data, b"author"), date)


def _rtf_property(data: bytes, name: bytes) -> str:
    """The value is RTF itself, so it is converted as a document in the same code page."""
    value = re.search(rb"\{\\" + name + rb"\b([^{}]*)\}", data)
    code_page = re.search(rb"\\ansicpg\d+|$", data[:200])
    if not (value and code_page and value[1].strip()):
        return ""
    return _convert(rb"{\rtf1\ansi%b %b}" % (code_page[0], value[1]), "rtf")


def _convert(data: bytes, kind: anydoc.Format) -> str:
    # The document model, unlike anydoc's Markdown, has no marks inside words and no link targets.
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise UnreadableError("needs a password") from error
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(f"larger than the converter allows ({error.limit})") from error
    except anydoc.ConvertError as error:
        raise UnreadableError(f"damaged ({error})") from error
    notes = [block for note in document.notes for block in note.blocks]
    return "\n".join(filter(None, _lines(document.blocks + notes)))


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
