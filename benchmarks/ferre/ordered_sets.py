"""Sets as ascending arrays, as in the report, so that each operation is linear in their sizes."""

from librt.vecs import append, vec
from mypy_extensions import i32, i64


def common(first: vec[i32], second: vec[i32]) -> vec[i32]:
    found = vec[i32]()
    at: i64 = 0
    for item in first:
        while at < len(second) and second[at] < item:
            at += 1
        if at == len(second):
            break
        if second[at] == item:
            found = append(found, item)
    return found


def includes(larger: vec[i32], smaller: vec[i32]) -> bool:
    if len(smaller) > len(larger):
        return False
    matched: i64 = 0
    for item in larger:
        if matched == len(smaller) or smaller[matched] < item:
            break
        if smaller[matched] == item:
            matched += 1
    return matched == len(smaller)


def inserted(items: vec[i32], item: i32) -> vec[i32]:
    """A copy with one more item."""
    copy = vec[i32]([item] * (len(items) + 1))
    for index in range(len(items)):
        copy[index + i64(items[index] > item)] = items[index]
    return copy


def key(items: vec[i32]) -> bytes:
    return bytes(memoryview(items))
