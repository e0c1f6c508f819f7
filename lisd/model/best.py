# mypyc: compile
"""The best few of many scores. `heapq` would box each one, at ten times the cost."""

from librt.vecs import append, vec
from mypy_extensions import i32, i64


def best(values: vec[float], among: vec[i64], most: i64, ties: vec[i32] | None = None) -> list[int]:
    """Of some positions, those with the largest values, best first.

    Of equals, the one with the larger number in `ties` wins, and then the lower position.
    """
    if most <= 0:
        return []
    second = vec[i32]() if ties is None else ties
    heap = vec[i64]()  # the worst of those kept is at its root
    floor = 0.0  # the root's value, once the heap is full
    for position in among:
        if len(heap) < most:
            heap = append(heap, position)
            if len(heap) == min(most, len(among)):
                for slot in range(len(heap) // 2, -1, -1):
                    _sink(heap, slot, len(heap), values, second)
                floor = values[heap[0]]
        elif values[position] >= floor and _is_worse(heap[0], position, values, second):
            heap[0] = position
            _sink(heap, 0, most, values, second)
            floor = values[heap[0]]
    for end in range(len(heap) - 1, 0, -1):
        heap[0], heap[end] = heap[end], heap[0]
        _sink(heap, 0, end, values, second)
    return [int(position) for position in heap]


def _is_worse(one: i64, other: i64, values: vec[float], ties: vec[i32]) -> bool:
    if values[one] != values[other]:
        return values[one] < values[other]
    if len(ties) and ties[one] != ties[other]:
        return ties[one] < ties[other]
    return one > other


def _sink(heap: vec[i64], slot: i64, size: i64, values: vec[float], ties: vec[i32]) -> None:
    while (child := 2 * slot + 1) < size:
        if child + 1 < size and _is_worse(heap[child + 1], heap[child], values, ties):
            child += 1
        if not _is_worse(heap[child], heap[slot], values, ties):
            return
        heap[slot], heap[child] = heap[child], heap[slot]
        slot = child
