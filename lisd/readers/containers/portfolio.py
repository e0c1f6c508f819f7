"""A PDF portfolio, whose page is only a cover for the files attached to it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import pypdfium2

from lisd.readers.container import Container, Key, Member, member_path
from lisd.readers.kinds import HEAD
from lisd.readers.limits import MAX_FILE, Allowance, check_size
from lisd.readers.pdf.pdfium import attached_bytes, attached_name, load_pdf

_COVER: Key = ()
_MARK = b"/Collection"


def claims(head: bytes, file: BinaryIO, extension: str) -> bool:
    """PDFium does not show the catalogue, which programs write first or last.

    A portfolio that is missed here is read as one PDF with attachments.
    """
    tail = b""
    if len(head) == HEAD:
        size = file.seek(0, os.SEEK_END)
        check_size(size, MAX_FILE)
        file.seek(size - HEAD)
        tail = file.read(HEAD)
    return (_MARK in head or _MARK in tail) and _Portfolio(file).count > 0


def open_container(file: BinaryIO) -> Container:
    return _Portfolio(file)


class _Portfolio(Container):
    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        self._document = load_pdf(file.read())
        self.count: int = self._document.count_attachments()

    def members(self, allowance: Allowance) -> Iterator[Member]:
        if cover := self.load(_COVER).strip():
            yield Member("cover.txt", len(cover), _COVER)
        for index in range(self.count):
            size = len(self.load((index,)))
            allowance.spend(size, members=1)
            stored = attached_name(self._document, index)
            name = stored.partition(">")[2] if stored.startswith("<") else stored  # a folder's id
            yield Member(member_path(name) or f"file{index + 1}", size, (index,))

    def load(self, key: Key) -> bytes:
        if key != _COVER:
            return attached_bytes(self._document, key[0])
        pages = []
        with suppress(pypdfium2.PdfiumError):
            pages = [page.get_textpage().get_text_range() for page in self._document]
        return "\n".join(pages).encode(errors="replace")
