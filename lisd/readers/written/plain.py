"""Plain text of any kind. Markup stays in the text, as a person sees it in an editor."""

import re
from dataclasses import replace

from lisd.readers.content import Content
from lisd.readers.metadata import first_line

_PROSE = {"txt", "md", "rst", "org", "adoc"}
_HEADING = r"(?m)^(?:```(?s:.*?)^```|#{1,6}[ \t]+(.+)|(.+)\n=+[ \t]*$)"  # not within a code block
_HEADING_WITHIN = 4000  # characters
_LINK = r"\[([^][]*)\]\([^()]*\)"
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
            front, body = split
            title = front.title or _title(body, kind)
            return replace(front, text=f"{body}\n", type=kind, title=title, aside=front.text)
    return Content(text, kind, _title(text, kind))


def _title(text: str, kind: str) -> str:
    if kind == "md":
        for found in re.finditer(_HEADING, text[:_HEADING_WITHIN]):
            if heading := found[1] or found[2]:
                heading = re.sub(_LINK, r"\1", re.sub(f"!{_LINK}", "", heading))
                return re.sub(r"[ \t]#+$", "", heading.strip()).strip("*")
    elif kind == "org" and (stated := re.search(r"(?im)^#\+title:(.*)", text)):
        return stated[1]
    return first_line(text)
