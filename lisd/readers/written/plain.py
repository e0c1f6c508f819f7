"""Plain text of any kind. Markup stays in the text, as a person sees it in an editor."""

import re
from dataclasses import replace

from lisd.readers.content import Content
from lisd.readers.metadata import first_line
from lisd.readers.outlining import outline_of

_PROSE = {"txt", "md", "rst", "org", "adoc"}
_INLINE_IMAGE = r";base64,[A-Za-z0-9+/=]+"
COLOUR_CODE = r"\x1b\[[\d;]*[A-Za-z]"
_JSON_ESCAPE = r"\\(?:u([0-9a-fA-F]{4})|[nrt\\])"


def without_codes(text: str) -> str:
    """Drop a terminal's colour codes and inline images, which would pass for words."""
    if "\x1b" in text:
        text = re.sub(COLOUR_CODE, "", text)
    return re.sub(_INLINE_IMAGE, "", text) if ";" in text else text


def read_plain(text: str, kind: str) -> Content:
    text = without_codes(text)
    if kind in _PROSE:
        return _read_prose(text, kind)
    if kind == "tex":
        from lisd.readers.written.latex import read_latex

        return read_latex(text)
    if kind in ("json", "jsonl", "ipynb"):
        text = re.sub(r'"image/\w+": *"[^"]*"', "", text)  # a notebook's plots
        text = re.sub(_JSON_ESCAPE, lambda m: chr(int(m[1], 16)) if m[1] else " ", text)
    return Content(text, kind)


def _read_prose(text: str, kind: str) -> Content:
    if text[:64].lstrip().startswith(("---", "+++")):
        from lisd.readers.written.front_matter import split_front_matter

        if split := split_front_matter(text):
            front, rest = split
            body = _read_body(rest, kind)
            return replace(
                body,
                title=front.title or body.title,
                author=front.author,
                date=front.date,
                tags=front.tags + body.tags,
                aside=f"{front.text}\n{body.aside}",
            )
    return _read_body(text, kind)


def _read_body(text: str, kind: str) -> Content:
    if kind == "md":
        from lisd.readers.written.markdown import read_markdown

        return read_markdown(text)
    stated = re.search(r"(?im)^#\+title:(.*)", text) if kind == "org" else None
    return Content(text, kind, stated[1] if stated else first_line(text), outline=outline_of(text))
