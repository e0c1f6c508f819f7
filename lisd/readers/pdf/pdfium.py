"""What pypdfium2's helpers lack, or do in a way that raises on real files."""

import ctypes
import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import pypdfium2
from pypdfium2 import raw

from lisd.model.reasons import Cause, UnreadableError

_LOCKS = {
    raw.FPDF_ERR_PASSWORD: "needs a password",
    raw.FPDF_ERR_SECURITY: "encrypted with an unsupported scheme",
}

logging.getLogger("pypdfium2").addHandler(logging.NullHandler())  # it warns of deep bookmarks


@contextmanager
def opened_pdf(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with closing(load_pdf(data)) as document:
        yield document


def load_pdf(data: bytes) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKS:
            raise UnreadableError(_LOCKS[error.err_code], Cause.LOCKED) from error
        raise UnreadableError("damaged (not a whole PDF)", Cause.DAMAGED) from error
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()
    return document


def string(getter: Callable[..., int], *arguments: object) -> str:
    """Call one of PDFium's functions that fill a buffer with UTF-16, valid or not."""
    size = getter(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def attached_name(document: pypdfium2.PdfDocument, index: int) -> str:
    attachment = raw.FPDFDoc_GetAttachment(document, index)
    return string(raw.FPDFAttachment_GetName, attachment) if attachment else ""


def attached_bytes(document: pypdfium2.PdfDocument, index: int) -> bytes:
    try:
        return bytes(document.get_attachment(index).get_data())
    except pypdfium2.PdfiumError:
        return b""
