"""The reader of every file that no row of the table of formats gets."""

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.content import Content
from lisd.readers.original import Original
from lisd.readers.written import read_text


def read(original: Original) -> Content:
    if original.data.startswith(b"%!PS"):  # it would pass for text
        raise UnreadableError("not a document (application/postscript)", Cause.NOT_A_DOCUMENT)
    return read_text(original.data, original.extension)
