"""From a document's text to the words that the store takes. It runs in worker processes."""

import os
from typing import NamedTuple

from lisd.readers.content import Content
from lisd.text.languages import detect
from lisd.text.words import GAP, analyse


class Analysis(NamedTuple):
    language: str
    spellings: list[bytes]  # of each section of a sequence, in UTF-8, with a space after each word

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        return sum(map(len, self.spellings))


def analysis_of(content: Content, name: str) -> Analysis:
    """`name` is that of the file, or of the member of an archive."""
    body, readings = analyse(content.text)
    if content.aside:
        readings += GAP + field_spellings(content.aside)
    fields = map(field_spellings, (content.title, content.author, name))
    return Analysis(detect(content.text), [part.encode() for part in (body, *fields, readings)])


def file_name(path: bytes) -> str:
    return os.fsdecode(path.rpartition(b"/")[2])


def field_spellings(text: str) -> str:
    return text and "".join(analyse(text))
