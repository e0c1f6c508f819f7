"""A document's text, compressed in blocks so that a snippet need not unpack a whole book."""

import zstandard

from lisd.store.records import BadRecordError

_BLOCK = 1 << 15  # characters
_SLACK = 200  # how far back a block's end may move, so as not to cut a word


def compress_text(text: str) -> list[bytes]:
    blocks = []
    start = 0
    while start < len(text):
        end = start + _BLOCK
        if end < len(text):
            end = max(text.rfind(space, end - _SLACK, end) for space in " \n") + 1 or end
        blocks.append(zstandard.compress(text[start:end].encode(errors="replace"), 1))
        start = end
    return blocks


class TextDecoder:
    """Reusable, which halves the cost of a short text, but not between threads."""

    def __init__(self) -> None:
        self._decompress = zstandard.ZstdDecompressor().decompress

    def __call__(self, block: bytes) -> str:
        try:
            return self._decompress(block).decode()
        except (zstandard.ZstdError, ValueError) as error:
            raise BadRecordError("a stored text cannot be decoded") from error
