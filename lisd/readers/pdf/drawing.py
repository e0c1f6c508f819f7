"""A PDF's page as a picture, for OCR and for people."""

from __future__ import annotations

import re
from contextlib import closing
from typing import TYPE_CHECKING

import pypdfium2
from pypdfium2 import raw

from lisd.model.reasons import Cause, UnreadableError
from lisd.model.recognition import Point
from lisd.readers.pdf.pdfium import opened_pdf
from lisd.readers.pdf.text_layer import TextLayer
from lisd.readers.pictures import OCR_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image

_STAMP = 200  # characters that a scanner, a fax or a registry may print over a scan
# The share of a page that pictures cover: beside such a stamp, and with no text at all.
_UNDER_A_STAMP, _ALONE = 0.5, 0.05
# Some printer drivers draw each letter as a path, with more segments than a rule or a box has.
_BOX, _OUTLINED_LINE = 8, 500  # segments
_TALLEST = 8  # times the width that was asked for


def is_scanned(page: pypdfium2.PdfPage, characters: int) -> bool:
    """Whether the page shows words that its text layer, of that many characters, lacks."""
    if characters > _STAMP:
        return False
    covered = 0.0
    segments = 0
    for drawn in page.get_objects((raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH), max_depth=4):
        if drawn.type == raw.FPDF_PAGEOBJ_PATH:
            count = raw.FPDFPath_CountSegments(drawn)
            segments += count if count > _BOX else 0
            continue
        while drawn.container:  # within a form, bounds are in the form's own units
            drawn = drawn.container
        left, bottom, right, top = drawn.get_bounds()
        covered += (right - left) * (top - bottom)
    width, height = page.get_size()
    if characters:
        return bool(covered >= _UNDER_A_STAMP * width * height)
    return bool(covered >= _ALONE * width * height or segments >= _OUTLINED_LINE)


def scan_of(data: bytes, number: int) -> Image:
    with opened_pdf(data) as document, closing(_page(document, number)) as page:
        width, height = page.get_size()
        scale = min((OCR_PIXELS / (width * height)) ** 0.5, 16_000 / max(width, height))
        picture: Image = page.render(scale).to_pil().convert("RGB")
        return picture


def drawn_page(
    data: bytes, number: int, width: int, pattern: re.Pattern[str] | None
) -> tuple[Image, list[list[Point]]]:
    """With the areas in which its text layer has the pattern."""
    with opened_pdf(data) as document, closing(_page(document, number)) as page:
        bitmap = page.render(width / max(page.get_width(), page.get_height() / _TALLEST))
        place, areas = bitmap.get_posconv(page).to_bitmap, []
        for left, bottom, right, top in TextLayer(page).boxes(pattern) if pattern else []:
            left, bottom, right, top = left - 1, bottom - 1, right + 1, top + 1
            corners = place(left, top), place(right, top), place(right, bottom), place(left, bottom)
            areas.append([(x / bitmap.width, y / bitmap.height) for x, y in corners])
        return bitmap.to_pil().convert("RGB"), areas


def _page(document: pypdfium2.PdfDocument, number: int) -> pypdfium2.PdfPage:
    try:
        return document[number - 1]
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(f"has no page {number} that can be drawn", Cause.DAMAGED) from error
