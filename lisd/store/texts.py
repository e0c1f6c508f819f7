"""A document's text, compressed in blocks so that a snippet need not unpack a whole book."""

import struct
import threading
from collections.abc import Iterator
from typing import NamedTuple

import zstandard

from lisd.model.values import Outline, Section
from lisd.store.records import BadRecordError, pack, unpack

_BLOCK = 1 << 15  # characters
_SLACK = 200  # how far back a block's end may move, so as not to cut a word
_BEFORE = struct.Struct("<II")  # starts a block: the characters and the line feeds before it


class _Codec(threading.local):
    """Setting these up costs as much as a short text does, and threads cannot share them."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codec = _Codec()


class PackedText(NamedTuple):
    """Packed by the worker that read it, so that the writer only has to store it."""

    blocks: list[bytes]
    extras: bytes  # the outline and the words aside; empty if there is neither


class StoredText:
    """A text in pieces of some pages, which end between words. Each is unpacked when asked for."""

    def __init__(self, blocks: list[bytes]) -> None:
        self._blocks = blocks

    def __len__(self) -> int:
        """The number of pieces."""
        return len(self._blocks)

    def __getitem__(self, piece: int) -> str:
        return decompress_text(self._blocks[piece])

    def __iter__(self) -> Iterator[str]:
        return map(decompress_text, self._blocks)

    def start(self, piece: int) -> int:
        """The number of characters before a piece."""
        return int(_BEFORE.unpack_from(self._blocks[piece])[0])

    def line(self, piece: int) -> int:
        """The number of line feeds before a piece."""
        return int(_BEFORE.unpack_from(self._blocks[piece])[1])

    def sizes(self) -> list[int]:
        """Of each piece as stored. These follow its words better than its length does."""
        return [len(block) for block in self._blocks]


def pack_text(text: str, outline: Outline, aside: str) -> PackedText:
    extras = _codec.compress(pack((*outline, aside))) if aside or any(outline) else b""
    return PackedText(compress_text(text), extras)


def unpack_extras(extras: bytes | None) -> tuple[Outline, str]:
    if not extras:
        return Outline(), ""
    sections, not_prose, headings, aside = unpack(_decompressed(extras))
    return Outline(tuple(map(Section._make, sections)), not_prose, headings), aside


def compress_text(text: str) -> list[bytes]:
    blocks = []
    start = lines = 0
    while start < len(text):
        end = start + _BLOCK
        if end < len(text):
            end = max(text.rfind(space, end - _SLACK, end) for space in " \n") + 1 or end
        piece = text[start:end]
        blocks.append(_BEFORE.pack(start, lines) + _codec.compress(piece.encode(errors="replace")))
        start = end
        if end < len(text):
            lines += piece.count("\n")
    return blocks


def decompress_text(block: bytes) -> str:
    return _decompressed(block[_BEFORE.size :]).decode(errors="replace")


def _decompressed(data: bytes) -> bytes:
    try:
        return _codec.decompress(data)
    except zstandard.ZstdError as error:
        raise BadRecordError("a stored text cannot be decoded") from error
