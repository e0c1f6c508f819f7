"""From a document's text to the words that the store takes. It runs in worker processes."""

import os
from typing import NamedTuple

from lisd.readers.content import Content
from lisd.text.languages import detect
from lisd.text.prose import Flags
from lisd.text.words import GAP, analyse


class Analysis(NamedTuple):
    language: str
    spellings: list[bytes]  # of each section of a sequence, in UTF-8, with a space after each word

    title_flags: bytes  # of `lisd.text.prose`, one for each word
    body_flags: bytes

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        return sum(map(len, self.spellings)) + len(self.body_flags)


def analysis_of(content: Content, name: str) -> Analysis:
    """`name` is that of the file, or of the member of an archive."""
    flags = Flags(content.text, content.outline.not_prose, content.outline.headings)
    body, readings = analyse(content.text, flags)
    if content.aside:
        readings += GAP + field_spellings(content.aside)
    title, title_flags = title_spellings(content.title)
    sections = body, title, field_spellings(content.author), field_spellings(name), readings
    spellings = [section.encode() for section in sections]
    return Analysis(detect(content.text), spellings, title_flags, flags.packed())


def file_name(path: bytes) -> str:
    return os.fsdecode(path.rpartition(b"/")[2])


def title_spellings(title: str) -> tuple[str, bytes]:
    """With the flags of its words."""
    flags = Flags.of_title(title)
    return "".join(analyse(title, flags)), flags.packed()


def field_spellings(text: str) -> str:
    return text and "".join(analyse(text))
