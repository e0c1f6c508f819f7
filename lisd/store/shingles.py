# mypyc: compile
"""What tells whether two documents have the same wording."""

from array import array
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8
from pyroaring import BitMap

from lisd.model.best import best
from lisd.store.numbers import Numbers
from lisd.store.sequences import BODY, Tally, main_words

_WORDS: Final = 4  # in a shingle
_MULTIPLIER: Final = 1_540_483_477  # any large odd number will do
_PRIME: Final = 2**31 - 1
_HASH_MASK: Final = 2**24 - 1  # more bits would give each hash a roaring container of its own
_SKETCH_BYTES: Final = 64  # enough to tell texts of a page apart


@final
class Sketch:
    """A text's shingles, folded into a few bits: the bitmap filter of Sandes, Teodoro and Melo."""

    def __init__(self, sequence: bytes) -> None:
        hashes, bits = _hashes(sequence), vec[u8]([0] * _SKETCH_BYTES)
        for value in hashes:
            bits[i64(value >> 3) % _SKETCH_BYTES] |= u8(1 << (value & 7))
        self._bits = int.from_bytes(memoryview(bits))
        self._size: int = len(hashes)

    def most_overlap(self, other: "Sketch") -> float:
        """Jaccard's index is no higher, since a bit that only one has is a shingle of only one."""
        apart, total = (self._bits ^ other._bits).bit_count(), self._size + other._size
        return (total - apart) / (total + apart) if total else 1.0


def shingles(sequence: bytes) -> BitMap:
    return BitMap(array("I", bytes(memoryview(_hashes(sequence)))))


def _hashes(sequence: bytes) -> vec[i32]:
    """Of each run of four words in the body, or of all its words if it has fewer."""
    words = main_words(sequence, BODY)
    width: i64 = min(_WORDS, len(words))
    if not width:
        return vec[i32]()
    hashes = vec[i32]([0] * (len(words) - width + 1))
    for start in range(len(hashes)):
        mixed: i64 = 0
        for at in range(start, start + width):
            mixed = (mixed + words[at]) * _MULTIPLIER % _PRIME
        hashes[start] = i32(mixed & _HASH_MASK)
    return hashes


def rarest_shared_words(sequence: bytes, frequency: Numbers, most: int) -> list[int]:
    """Of the body's words that some other document has too."""
    words = main_words(sequence, BODY)
    tally = Tally(len(words))
    for word in words:
        if frequency.values[word] > 1:
            tally.add(word, 1)
    rarity = vec[float]([-float(frequency.values[word]) for word in tally.items])
    return [tally.items[at] for at in best(rarity, vec[i64](range(len(rarity))), most)]
