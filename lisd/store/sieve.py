# mypyc: compile
"""Passing over most words of a packed sequence without decoding them."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from lisd.store.varints import pack

_PAIRS: Final = 1 << 16


def sieve_of(words: list[int]) -> vec[bool]:
    """For each pair of bytes, whether one of the words may end with it."""
    sieve, packed = vec[bool]([False] * _PAIRS), pack(vec[i64](words))
    pair: i64 = 0
    for position in range(i64(len(packed))):
        pair = next_pair(pair, i64(packed[position]))
        if not pair & 0x8080:  # a word of one byte follows the last byte of any other
            for before in range(i64(0x80)):
                sieve[before << 8 | pair & 0xFF] = True
        elif not pair & 0x80:
            sieve[pair] = True
    return sieve


def next_pair(pair: i64, byte: i64) -> i64:
    """The pair before a sequence's first byte is zero."""
    return (pair << 8 | byte) & (_PAIRS - 1)
