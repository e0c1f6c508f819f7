"""A PDF: its pages with their comments and filled-in fields, and the files attached to it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate
from typing import BinaryIO, NamedTuple

import pypdfium2
from pypdfium2 import raw

from lisd.model.reasons import Cause, UnreadableError
from lisd.model.values import FieldValue, Outline
from lisd.readers.content import MAX_FIELD, Content
from lisd.readers.limits import MAX_TEXT, check_size
from lisd.readers.metadata import parse_date, title_of
from lisd.readers.original import Original
from lisd.readers.outlining import TextBuilder
from lisd.readers.pdf.drawing import is_scanned, scan_of
from lisd.readers.pdf.furniture import furniture
from lisd.readers.pdf.pdfium import attached_bytes, attached_name, opened_pdf, string
from lisd.readers.pdf.text_layer import TextLayer

# TeX's first fonts had no accented letters: they print an accent, then a letter under it.
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜ˇ˘˚˝¸]|(?<=\w)`)([A-Za-zı])")
_MARKS = dict(
    zip("`´ˆ˜˘¨˚˝ˇ¸", "\u0300\u0301\u0302\u0303\u0306\u0308\u030a\u030b\u030c\u0327", strict=True)
)
# TeX copies the title page's author, and with it what is left of the macros after the names.
_TEX_LEFTOVERS = re.compile(r"(?s)(?:^|,)[^,]*(?:[%#\\{}=]|\[-?[\d.]+[a-z]{2}\]).*")
_BUTTON_STATES = {"Off", "On", "Yes"}
_NUMBERING = "0123456789. "
_SHORTEST_STRETCH = 150  # pages, which take about twice as long as starting a process


class _Page(NamedTuple):
    number: int
    lines: list[str]
    typed: set[int]  # the indexes of the lines in a typewriter font
    notes: list[str]
    is_scan: bool


def claims(head: bytes, file: BinaryIO, extension: str) -> bool:
    return b"%PDF-" in head[:1024]


def read(original: Original) -> Content:
    text = TextBuilder()
    with opened_pdf(original.data) as document:
        title, author, created, producer, creator = (
            string(raw.FPDF_GetMetaText, document, key)
            for key in (b"Title", b"Author", b"CreationDate", b"Producer", b"Creator")
        )
        is_tex = bool(re.search("TeX|dvi", producer + creator))
        pages = _pages(document, original, is_tex)
        _add_pages(text, pages, _bookmarks(document))
        fields = [FieldValue("pages", float(len(document)), "metadata")]
        for index in range(document.count_attachments()):
            original.attach(text, attached_bytes(document, index), attached_name(document, index))
    whole, outline = text.finish()
    if not whole.strip() and not any(page.is_scan for page in pages):
        raise UnreadableError("no text", Cause.NO_TEXT)
    date = parse_date(created)
    return Content(
        whole,
        "pdf",
        title_of(title, whole),
        _TEX_LEFTOVERS.sub("", author[:MAX_FIELD]) if is_tex else author,
        date,
        outline=outline,
        fields=tuple(fields),
        date_source="metadata" if date else "",
    )


def _pages(document: pypdfium2.PdfDocument, original: Original, is_tex: bool) -> list[_Page]:
    pages, length = [], 0
    for page in _text_layers(document, original):
        length += sum(map(len, page.lines))
        check_size(length, MAX_TEXT, "of text")
        lines = page.lines
        if is_tex and _has_accent("".join(lines)):
            lines = [_LOOSE_ACCENT.sub(_accented, line) for line in lines]
        if page.is_scan:
            seen = original.picture_text(page.number, partial(scan_of, original.data, page.number))
            lines = lines + [line for line in seen.splitlines() if line not in lines]
        pages.append(page._replace(lines=lines))
    if not pages:
        raise UnreadableError("damaged (no page can be read)", Cause.DAMAGED)
    return pages


def _text_layers(document: pypdfium2.PdfDocument, original: Original) -> Iterator[_Page]:
    """Spare cores take the later stretches of a long document."""
    numbers, spare = range(1, len(document) + 1), original.visit.spare
    count = min(spare.cores + 1, len(numbers) // _SHORTEST_STRETCH) if spare else 1
    size = -(-len(numbers) // max(count, 1))
    others = [
        spare.executor.submit(_read_stretch, original.data, numbers[at * size : (at + 1) * size])
        for at in range(1, count)
        if spare
    ]
    yield from _read_pages(document, numbers[:size])
    for other in others:
        yield from other.result()


def _read_stretch(data: bytes, numbers: range) -> list[_Page]:
    with opened_pdf(data) as document:
        return list(_read_pages(document, numbers))


def _read_pages(document: pypdfium2.PdfDocument, numbers: range) -> Iterator[_Page]:
    fonts: dict[bytes, bool] = {}
    for number in numbers:
        try:
            with closing(document[number - 1]) as page:
                layer = TextLayer(page).lines(fonts)
                notes = list(dict.fromkeys(_annotations(page)))
                lines = [line for line, _ in layer if line or len(layer) > 1]
                is_scan = is_scanned(page, sum(map(len, lines)))
        except pypdfium2.PdfiumError:
            continue  # a viewer shows the other pages too
        yield _Page(number, lines, {n for n, line in enumerate(layer) if line[1]}, notes, is_scan)


def _add_pages(text: TextBuilder, pages: list[_Page], bookmarks: dict[int, set[str]]) -> None:
    # A document that is all in a typewriter font is no listing.
    has_listings = sum(len(page.typed) for page in pages) < 0.8 * sum(len(p.lines) for p in pages)
    for page, aside in zip(pages, furniture([page.lines for page in pages]), strict=True):
        text.add("\n" if text.length else "")
        text.start_section(f"page {page.number}", page.number)
        not_prose = aside | page.typed if has_listings else aside
        titles = bookmarks.get(page.number)
        lines = page.lines + page.notes
        starts = list(accumulate([len(line) + 1 for line in lines], initial=0))
        headings = [n for n, line in enumerate(lines) if _title(line) in titles] if titles else []
        outline = Outline(
            not_prose=tuple((starts[n], starts[n + 1] - 1) for n in not_prose),
            headings=tuple((starts[n], starts[n + 1] - 1) for n in headings if n not in not_prose),
        )
        text.add_outlined("\n".join(lines), outline)


def _title(line: str) -> str:
    return line.strip().lstrip(_NUMBERING)


def _bookmarks(document: pypdfium2.PdfDocument) -> dict[int, set[str]]:
    """The titles that the PDF's own table of contents gives for each page."""
    titles: dict[int, set[str]] = {}
    for bookmark in document.get_toc(max_depth=4):
        if target := raw.FPDFBookmark_GetDest(document, bookmark):
            page = raw.FPDFDest_GetDestPageIndex(document, target) + 1
            title = _title(string(raw.FPDFBookmark_GetTitle, bookmark))
            titles.setdefault(page, set()).update([title] if title else [])
    return titles


def _annotations(page: pypdfium2.PdfPage) -> Iterator[str]:
    handle = page.raw
    for index in range(raw.FPDFPage_GetAnnotCount(handle)):
        annotation = raw.FPDFPage_GetAnnot(handle, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        value = ""
        if kind == raw.FPDF_ANNOT_WIDGET:
            value = string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
            if not value and page.formenv:  # it stands in the widget's parent
                value = string(raw.FPDFAnnot_GetFormFieldValue, page.formenv, annotation)
        elif kind != raw.FPDF_ANNOT_LINK:
            value = string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        raw.FPDFPage_CloseAnnot(annotation)
        if value and value not in _BUTTON_STATES:
            yield re.sub("\r\n?", "\n", value)


def _has_accent(text: str) -> bool:
    return any(accent in text for accent in _MARKS)


def _accented(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[2].replace("ı", "i") + _MARKS[found[1]])
