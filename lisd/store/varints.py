# mypyc: compile
"""Whole numbers packed seven bits to a byte, lowest first. A set top bit means that more follow."""

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, u8


def pack(numbers: vec[i64]) -> bytes:
    data = BytesWriter()
    for number in numbers:
        while number > 127:
            data.append(u8(number & 127 | 128))
            number >>= 7
        data.append(u8(number))
    return data.getvalue()


def pack_one(number: int) -> bytes:
    return pack(vec[i64]([number]))


def unpack(data: bytes) -> vec[i64]:
    numbers = vec[i64]([0] * len(data))
    count: i64 = 0
    position: i64 = 0
    while position < len(data):
        numbers[count], position = number_at(data, position)
        count += 1
    return numbers[:count]


def number_at(data: bytes, position: i64) -> tuple[i64, i64]:
    """The number, and where the next one starts."""
    number: i64 = 0
    shift: i64 = 0
    while True:
        byte: i64 = data[position]
        number |= (byte & 127) << shift
        position, shift = position + 1, shift + 7
        if byte < 128:
            return number, position


def start_of(data: bytes, position: i64) -> i64:
    """Where the number starts to which this byte belongs."""
    while position > 0 and data[position - 1] > 127:
        position -= 1
    return position


def find(data: bytes, packed: bytes, start: i64) -> i64:
    """Where a packed number next starts, or -1. The end of a longer number is no match."""
    position: i64 = data.find(packed, start)
    while position > 0 and data[position - 1] > 127:
        position = data.find(packed, position + 1)
    return position
