# mypyc: compile
"""A concept as two short byte strings, the same in memory and on disk.

The key is the intent: the gaps between its ascending attributes, as varints. The value is the
upper covers. They are subsets of the intent, so each is a bit for every attribute of the intent,
filled up to whole bytes.
"""

from collections.abc import Iterable
from typing import Final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i32, i64, u8

EMPTY_INTENT: Final = b"\0"  # no gap is zero, and LMDB has no empty key


def pack_intent(intent: vec[i32]) -> bytes:
    if not len(intent):
        return EMPTY_INTENT
    key = BytesWriter()
    previous: i64 = -1
    for attribute in intent:
        gap = i64(attribute) - previous
        previous = i64(attribute)
        while gap > 0x7F:
            key.append(u8(gap & 0x7F | 0x80))
            gap >>= 7
        key.append(u8(gap))
    return key.getvalue()


def key_of(attributes: Iterable[int]) -> bytes:
    return pack_intent(vec[i32](sorted(set(attributes))))


def unpack_intent(key: bytes) -> tuple[int, ...]:
    if key == EMPTY_INTENT:
        return ()
    intent: list[int] = []
    attribute, shift = -1, 0
    for byte in key:
        attribute += (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            intent.append(attribute)
            shift = 0
    return tuple(intent)


def intent_size(key: bytes) -> i64:
    size: i64 = 0
    for index in range(i64(len(key))):
        size += i64(0 < i64(key[index]) < 0x80)
    return size


def cover_width(size: i64) -> i64:
    """The bytes that one upper cover takes, in an intent of this size."""
    return max(1, (size + 7) >> 3)


def write_cover(covers: BytesWriter, cover: vec[i32], intent: vec[i32]) -> None:
    found: i64 = 0
    byte: i64 = 0
    for position in range(len(intent)):
        present = i64(found < len(cover) and cover[found] == intent[position])
        byte |= present << (position & 7)
        found += present
        if position & 7 == 7 or position == len(intent) - 1:
            covers.append(u8(byte))
            byte = 0


def unpack_covers(covers: bytes, intent: tuple[int, ...]) -> list[tuple[int, ...]]:
    size: i64 = len(intent)
    return [
        tuple([intent[p] for p in range(size) if (i64(covers[start + (p >> 3)]) >> (p & 7)) & 1])
        for start in range(0, len(covers), cover_width(size))
    ]


def is_subset(first: bytes, first_at: i64, second: bytes, second_at: i64, width: i64) -> bool:
    """Compare two packed covers where they lie."""
    for offset in range(width):
        if i64(first[first_at + offset]) & ~i64(second[second_at + offset]):
            return False
    return True


def copy_cover(target: BytesWriter, covers: bytes, start: i64, width: i64) -> None:
    for offset in range(start, start + width):
        target.append(u8(covers[offset]))


def with_bottom(concepts: int, edges: int, leaves: int) -> tuple[int, int]:
    """The paper's `add-bottom`, on counts. A lone leaf has every attribute: it is the bottom."""
    return (concepts, edges) if leaves == 1 else (concepts + 1, edges + leaves)
