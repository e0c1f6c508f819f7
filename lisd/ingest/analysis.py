"""From a document's text to the words that the store takes. It runs in worker processes."""

import os
from typing import NamedTuple

from lisd.readers.content import Content
from lisd.text.languages import detect
from lisd.text.words import GAP, analyse

NEXT_SECTION = "\1 "  # like GAP, it stands for a separator of `lisd.store.sequences`


class Analysis(NamedTuple):
    language: str
    spellings: bytes  # all sections, in UTF-8, with a space after each word

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        return len(self.spellings)


def analysis_of(content: Content, name: str) -> Analysis:
    """`name` is that of the file, or of the member of an archive."""
    body, readings = analyse(content.text)
    if content.aside:
        readings += GAP + field_spellings(content.aside)
    fields = map(field_spellings, (content.title, content.author, name))
    return Analysis(detect(content.text), NEXT_SECTION.join([body, *fields, readings]).encode())


def file_name(path: bytes) -> str:
    return os.fsdecode(path.rpartition(b"/")[2])


def field_spellings(text: str) -> str:
    return text and "".join(analyse(text))
