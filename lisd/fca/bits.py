# mypyc: compile
"""Sets as the bits of machine words, for the compiled algorithms."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

WORD: Final = 63  # the sign bit would differ between compiled and uncompiled code

# The powers of two below 2**66 all differ modulo 67.
_POSITIONS: Final = vec[i64]([{2**p % 67: p for p in range(WORD)}.get(r, 0) for r in range(67)])


def lowest_bit(word: i64) -> i64:
    return _POSITIONS[(word & -word) % 67]


def bit_count(word: i64) -> i64:
    pairs = word - ((word >> 1) & 0x5555555555555555)
    nibbles = (pairs & 0x3333333333333333) + ((pairs >> 2) & 0x3333333333333333)
    octets = (nibbles + (nibbles >> 4)) & 0x0F0F0F0F0F0F0F0F
    return (octets * 0x0101010101010101 >> 56) & 0xFF


def zeros(length: i64) -> vec[i64]:
    return vec[i64]([0] * length)
