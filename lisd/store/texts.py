"""A document's text, compressed in blocks so that a snippet need not unpack a whole book."""

import threading

import zstandard

from lisd.store.records import BadRecordError

_BLOCK = 1 << 15  # characters
_SLACK = 200  # how far back a block's end may move, so as not to cut a word


class _Codec(threading.local):
    """Setting these up costs as much as a short text does, and threads cannot share them."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codec = _Codec()


def compress_text(text: str) -> list[bytes]:
    blocks = []
    start = 0
    while start < len(text):
        end = start + _BLOCK
        if end < len(text):
            end = max(text.rfind(space, end - _SLACK, end) for space in " \n") + 1 or end
        blocks.append(_codec.compress(text[start:end].encode(errors="replace")))
        start = end
    return blocks


def decompress_text(block: bytes) -> str:
    try:
        return _codec.decompress(block).decode()
    except (zstandard.ZstdError, ValueError) as error:
        raise BadRecordError("a stored text cannot be decoded") from error
