"""Files that people write as text: notes, markup, source code and data."""

import re

from lisd.readers.content import Content
from lisd.readers.decoding import decode
from lisd.readers.kinds import HEAD, text_type
from lisd.readers.written.notes import NOTE_TYPES, read_note
from lisd.readers.written.plain import COLOUR_CODE, read_plain, without_codes

_COLOUR_CODE = re.compile(COLOUR_CODE.encode())


def as_text(data: bytes, is_page: bool = False) -> str:
    """Colour codes, or an old program's end-of-text mark, would make it seem a binary file."""
    data = _COLOUR_CODE.sub(b"", data)
    data = data[:-1] if data.endswith((b"\n\x1a", b"\n\x03")) else data
    if is_page or data[:HEAD].lstrip().startswith(b"<"):
        from lisd.readers.written.html import declared_encoding

        return decode(data, declared_encoding(data))
    return decode(data)


def read_text(data: bytes, extension: str) -> Content:
    text = as_text(data, is_page="htm" in extension)
    kind = text_type(text, extension)
    if kind == "html":
        from lisd.readers.written.html import read_html

        return read_html(text)
    text = without_codes(text)
    if kind in NOTE_TYPES and (extension or not text.startswith("#!")):
        return read_note(text, kind)
    if kind == "tex":
        from lisd.readers.written.latex import read_latex

        return read_latex(text)
    if kind == "ipynb":
        from lisd.readers.written.notebook import read_notebook

        if notebook := read_notebook(text):
            return notebook
    from lisd.readers.written.data import is_data, read_data
    from lisd.readers.written.source import is_source, read_source

    if is_data(kind):
        return read_data(text, kind)
    if is_source(kind) or text.startswith("#!"):
        return read_source(text, kind)
    return read_plain(text, kind)
