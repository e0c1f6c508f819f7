"""PDF: the text layer, comments and filled-in fields. There is no OCR."""

import ctypes
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from lisd.model.reasons import UnreadableError
from lisd.readers.content import Content
from lisd.readers.limits import MAX_TEXT, check_size
from lisd.readers.metadata import parse_date, title_of

_REASONS = {
    raw.FPDF_ERR_PASSWORD: "needs a password",
    raw.FPDF_ERR_SECURITY: "encrypted with an unsupported scheme",
}
_LINE_END_HYPHEN = "\ufffe"
# TeX's first fonts had no accented letters: they print an accent, then a letter under it.
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜ˇ˘˚˝¸]|(?<=\w)`)([A-Za-zı])")
_MARKS = dict(
    zip("`´ˆ˜˘¨˚˝ˇ¸", "\u0300\u0301\u0302\u0303\u0306\u0308\u030a\u030b\u030c\u0327", strict=True)
)


def read_pdf(data: bytes) -> Content:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(_REASONS.get(error.err_code, "damaged (not a whole PDF)")) from error
    with closing(document):
        text = "\n".join(_pages(document))
        title, author, created, producer, creator = (
            _info(document, key)
            for key in (b"Title", b"Author", b"CreationDate", b"Producer", b"Creator")
        )
    if not text.strip():
        raise UnreadableError("no text layer (a scan?)")
    text = text.replace("\r\n", "\n").replace(_LINE_END_HYPHEN, "-\n")
    if re.search(r"TeX|dvi", producer + creator):
        text = _LOOSE_ACCENT.sub(_accented, text)
    return Content(text, "pdf", title_of(title, text), author, parse_date(created))


def _pages(document: pypdfium2.PdfDocument) -> Iterator[str]:
    length = 0
    for number in range(len(document)):
        try:
            with closing(document[number]) as page:
                text = "\n".join([page.get_textpage().get_text_range(), *_annotations(page)])
        except pypdfium2.PdfiumError as error:
            if length or number + 1 < len(document):
                continue  # a viewer shows the other pages too
            raise UnreadableError("damaged (no page can be read)") from error
        length += len(text)
        check_size(length, MAX_TEXT, "of text")
        yield text


def _annotations(page: pypdfium2.PdfPage) -> Iterator[str]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        is_field = raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET
        value = _string(raw.FPDFAnnot_GetStringValue, annotation, b"V" if is_field else b"Contents")
        raw.FPDFPage_CloseAnnot(annotation)
        if value:
            yield value


def _info(document: pypdfium2.PdfDocument, key: bytes) -> str:
    """Unlike pypdfium2's helper, this does not raise on a value that is not valid UTF-16."""
    return _string(raw.FPDF_GetMetaText, document, key)


def _string(getter: Callable[..., int], owner: object, key: bytes) -> str:
    size = getter(owner, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(owner, key, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _accented(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[2].replace("ı", "i") + _MARKS[found[1]])
