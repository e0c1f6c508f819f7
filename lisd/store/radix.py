# mypyc: compile
"""A radix sort: `sorted` would make an object of each of a million numbers."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

_BITS: Final = 11
_MASK: Final = (1 << _BITS) - 1


def sorted_above(numbers: vec[i64], shift: i64) -> vec[i64]:
    """By what is left of each without its lowest `shift` bits. Equals keep their order."""
    highest: i64 = 0
    for number in numbers:
        highest |= number
    while shift < 63 and highest >> shift:
        starts = vec[i64]([0] * (_MASK + 2))
        for number in numbers:
            starts[(number >> shift & _MASK) + 1] += 1
        for digit in range(_MASK + 1):
            starts[digit + 1] += starts[digit]
        placed = vec[i64]([0] * len(numbers))
        for number in numbers:
            placed[starts[number >> shift & _MASK]] = number
            starts[number >> shift & _MASK] += 1
        numbers = placed
        shift += _BITS
    return numbers
