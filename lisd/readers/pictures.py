"""JPEG, PNG, TIFF, WebP and HEIC. Only OCR gives them text; reading them looks at their headers."""

from __future__ import annotations

import io
import logging
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from lisd.model.reasons import Cause, UnreadableError
from lisd.model.values import FieldValue
from lisd.readers.content import Content
from lisd.readers.metadata import first_line, parse_date
from lisd.readers.original import Original
from lisd.readers.outlining import TextBuilder

if TYPE_CHECKING:
    from PIL.Image import Image

OCR_PIXELS = 4_000_000  # A4 at 200 dots an inch
_TYPES = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "TIFF": "tiff", "WEBP": "webp", "HEIF": "heic"}
_RAW_PHOTOS = {"arw", "cr2", "dng", "nef", "nrw", "pef", "sr2", "srw"}  # these begin like a TIFF
_ICON = 256  # pixels a side; an icon, a logo or an avatar has no more
_THINNEST = 20  # pixels; a line of text needs as many
_EXIF, _TAKEN = 0x8769, 0x9003
_BAD_PICTURE = (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, struct.error)

logging.getLogger("PIL").addHandler(logging.NullHandler())  # or damage is printed too


def read(original: Original) -> Content:
    if original.extension in _RAW_PHOTOS:
        raise UnreadableError("not a document (a raw photo)", Cause.NOT_A_DOCUMENT)
    with _opened(original.data) as picture:
        kind = _TYPES[picture.format or ""]
        if max(picture.size) <= _ICON or min(picture.size) < _THINNEST:
            raise UnreadableError("too small to hold text", Cause.NO_TEXT)
        count = getattr(picture, "n_frames", 1) if kind == "tiff" else 1
        # To find a PNG's Exif, Pillow would decode the picture.
        taken = picture.getexif().get_ifd(_EXIF).get(_TAKEN, "") if kind != "png" else ""
    text = TextBuilder()
    for page in range(1, count + 1):
        if count > 1:
            text.add("\n" if text.length else "")
            text.start_section(f"page {page}", page)
        text.add(original.picture_text(page, partial(picture_of, original.data, page, OCR_PIXELS)))
    whole, outline = text.finish()
    date = parse_date(str(taken)[:10].replace(":", "-"))
    return Content(
        whole,
        kind,
        first_line(whole),
        date=date,
        outline=outline,
        fields=(FieldValue("pages", float(count), "metadata"),) if kind == "tiff" else (),
        date_source="metadata" if date else "",
    )


def picture_of(data: bytes, page: int, pixels: int) -> Image:
    """In RGB, turned as the camera noted, and shrunk to about that many pixels if it has more."""
    from PIL import Image as Images
    from PIL import ImageOps

    with _opened(data) as stored:
        if page != 1:
            stored.seek(page - 1)
        shrink = min(1.0, (pixels / (stored.width * stored.height)) ** 0.5)
        across, down = stored.info.get("dpi") or (0, 0)
        # JPEG decodes a half or a quarter far faster, and a little less than asked for will do.
        stored.draft("RGB", (int(0.8 * shrink * stored.width), int(0.8 * shrink * stored.height)))
        picture = _in_rgb(ImageOps.exif_transpose(stored))
    stretch = float(across / down) if down and 1.5 < across / down < 2.5 else 1.0  # a fax
    shrink = min(1.0, (pixels / (picture.width * picture.height * stretch)) ** 0.5)
    size = max(1, round(picture.width * shrink)), max(1, round(picture.height * shrink * stretch))
    return picture.resize(size, Images.Resampling.BILINEAR)


def _in_rgb(picture: Image) -> Image:
    from PIL import Image as Images

    if picture.mode.startswith("I"):  # 16 bits, which converting would clip to white
        picture = picture.convert("I").point(lambda level: level / 256)
    if picture.has_transparency_data:
        paper = Images.new("RGBA", picture.size, "white")
        picture = Images.alpha_composite(paper, picture.convert("RGBA"))
    return picture.convert("RGB")


@contextmanager
def _opened(data: bytes) -> Iterator[Image]:
    from PIL import Image as Images

    formats = ["JPEG", "PNG", "TIFF", "WEBP"]
    if data.startswith(b"ftyp", 4):
        from pi_heif import register_heif_opener

        register_heif_opener()
        formats = ["HEIF"]
    try:
        with warnings.catch_warnings(action="ignore"):
            yield Images.open(io.BytesIO(data), formats=formats)
    except Images.DecompressionBombError as error:
        limit = 2 * (Images.MAX_IMAGE_PIXELS or 0) // 10**6
        raise UnreadableError(f"larger than {limit} megapixels", Cause.TOO_LARGE) from error
    except _BAD_PICTURE as error:
        raise UnreadableError("damaged (not a whole picture)", Cause.DAMAGED) from error
