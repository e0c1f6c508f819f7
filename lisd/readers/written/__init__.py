"""Files that people write as text: notes, markup and source code."""

import re

from lisd.readers.content import Content
from lisd.readers.decoding import decode
from lisd.readers.kinds import text_type
from lisd.readers.written.plain import COLOUR_CODE, read_plain

_COLOUR_CODE = re.compile(COLOUR_CODE.encode())


def as_text(data: bytes) -> str:
    """Colour codes, or an old program's end-of-text mark, would make it seem a binary file."""
    data = _COLOUR_CODE.sub(b"", data)
    return decode(data[:-1] if data.endswith((b"\n\x1a", b"\n\x03")) else data)


def read_text(data: bytes, extension: str) -> Content:
    text = as_text(data)
    kind = text_type(text, extension)
    if kind != "html":
        return read_plain(text, kind)
    from lisd.readers.written.html import declared_encoding, read_html

    declared = declared_encoding(data)
    return read_html(decode(data, declared) if declared else text)
