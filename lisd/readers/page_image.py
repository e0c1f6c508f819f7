"""A page of a PDF, or a picture, as an image to show. PDFium is not safe in two threads."""

import io
import os
from collections.abc import Iterable

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.content import Part
from lisd.readers.disk import opened
from lisd.readers.files import raw_part
from lisd.readers.identify import Identified, identify
from lisd.readers.pictures import picture_of

MEDIA_TYPE = "image/jpeg"
WIDEST = 3000  # pixels


def page_image(
    path: bytes, part: Part | None, page: int, width: int, words: Iterable[str] = ()
) -> bytes:
    """A JPEG of that page, counted from 1, at most `width` pixels wide.

    Where a PDF has a text layer, the words or phrases are marked, in any letter case.
    Raises UnreadableError, also for a document of another format.
    """
    width = max(1, min(width, WIDEST))
    if part is None:
        with opened(path) as file:
            kind, data = _loaded(identify(file.stream, os.fsdecode(path)))
    else:
        kind, data = _loaded(identify(io.BytesIO(raw_part(path, part)), part.file_name))
    if kind == "pdf":
        from lisd.readers.pdf.drawing import drawn_page

        picture = drawn_page(data, page, width, words)
    else:
        picture = picture_of(data, page, 4 * width * width)
    picture.thumbnail((width, picture.height))
    saved = io.BytesIO()
    picture.save(saved, "JPEG", quality=88)
    return saved.getvalue()


def _loaded(identified: Identified) -> tuple[str, bytes]:
    if identified.format.module not in ("pdf.document", "pictures"):
        raise UnreadableError("neither a PDF nor a picture", Cause.NOT_A_DOCUMENT)
    return identified.format.types, identified.load()
