"""Text without markup, which is shown as it is."""

import re

from lisd.readers.content import Content
from lisd.readers.outlining import outline_of

COLOUR_CODE = r"\x1b\[[\d;]*[A-Za-z]"
_INLINE_IMAGE = r";base64,[A-Za-z0-9+/=]+"
_UNDERLINE = re.compile(r"\n(?:={3,}|-{3,})[ \t]*(?=\n|\Z)")
_LONGEST_HEADING = 80


def without_codes(text: str) -> str:
    """Drop a terminal's colour codes and inline images, which would pass for words."""
    if "\x1b" in text:
        text = re.sub(COLOUR_CODE, "", text)
    return re.sub(_INLINE_IMAGE, "", text) if ";" in text else text


def read_plain(text: str, kind: str, title: str = "") -> Content:
    """A short line is a heading if it is underlined."""
    headings = []
    if "===" in text or "---" in text:
        for underline in _UNDERLINE.finditer(text):
            end = underline.start()
            start = text.rfind("\n", 0, end) + 1
            if end - start <= _LONGEST_HEADING:
                headings.append((start, end))
    return Content(text, kind, title, outline=outline_of(text, headings=headings))
