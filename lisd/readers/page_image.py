"""A page of a PDF, or a picture, as an image to show. PDFium is not safe in two threads."""

import io
import os
from collections.abc import Iterable, Mapping

from xxhash import xxh3_128_hexdigest

from lisd.model.reasons import Cause, UnreadableError
from lisd.model.recognition import Point, Recognition
from lisd.readers.content import Part
from lisd.readers.disk import opened
from lisd.readers.files import raw_part
from lisd.readers.identify import Identified, identify
from lisd.readers.marker import marked, pattern_of, printed_areas
from lisd.readers.pictures import picture_of

MEDIA_TYPE = "image/jpeg"
WIDEST = 3000  # pixels


def page_image(
    path: bytes,
    part: Part | None,
    page: int,
    width: int,
    words: Iterable[str] = (),
    recognised: Mapping[str, Recognition] | None = None,
) -> bytes:
    """A JPEG of that page, counted from 1, at most `width` pixels wide.

    The words or phrases are marked where a PDF's text layer has them, or what OCR has `recognised`
    for keys in `Content.pictures`. Raises UnreadableError, also for a document of another format.
    """
    width, pattern = max(1, min(width, WIDEST)), pattern_of(words)
    areas: list[list[Point]] = []
    if part is None:
        with opened(path) as file:
            kind, data = _loaded(identify(file.stream, os.fsdecode(path)))
    else:
        kind, data = _loaded(identify(io.BytesIO(raw_part(path, part)), part.file_name))
    if kind == "pdf":
        from lisd.readers.pdf.drawing import drawn_page

        picture, areas = drawn_page(data, page, width, pattern)
    else:
        picture = picture_of(data, page, 4 * width * width)
    picture.thumbnail((width, picture.height))
    if pattern and recognised and (scan := recognised.get(f"{xxh3_128_hexdigest(data)}:{page}")):
        areas += printed_areas(scan.lines, pattern)
    saved = io.BytesIO()
    marked(picture, areas).save(saved, "JPEG", quality=88)
    return saved.getvalue()


def _loaded(identified: Identified) -> tuple[str, bytes]:
    if identified.format.module not in ("pdf.document", "pictures"):
        raise UnreadableError("neither a PDF nor a picture", Cause.NOT_A_DOCUMENT)
    return identified.format.types, identified.load()
