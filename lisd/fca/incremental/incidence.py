# mypyc: compile
"""The paper's `row` and `col`: a context on numbers that changes one object at a time.

A set of attributes is an ascending `vec[i32]`.
"""

from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, remove, vec
from mypy_extensions import i32, i64

from lisd.fca.bits import WORD, lowest_bit, zeros

NO_ATTRIBUTE: Final = -1  # its column holds every object
LONG: Final = 4096


def intersection(first: vec[i32], second: vec[i32]) -> vec[i32]:
    shared = vec[i32]([0] * len(first))
    count: i64 = 0
    left: i64 = 0
    right: i64 = 0
    while left < len(first) and right < len(second):  # no branch inside to mispredict
        one, other = first[left], second[right]
        shared[count] = one
        count += i64(one == other)
        left += i64(one <= other)
        right += i64(other <= one)
    return shared[:count]


@final
class AttributeExtent:
    """The objects that have one attribute: a list, and for a long column also a bit each."""

    def __init__(self, objects: vec[i32]) -> None:
        self.size: i64 = len(objects)
        self._objects = objects  # emptied when a removal would have to search a long list
        self._words = vec[i64]()

    def objects(self) -> vec[i32]:
        """In no particular order, and valid until the column changes."""
        if len(self._objects) < self.size:
            objects = vec[i32](capacity=self.size)
            for index in range(len(self._words)):
                word = self._words[index]
                while word:
                    objects = append(objects, i32(index * WORD + lowest_bit(word)))
                    word &= word - 1
            self._objects = objects
        return self._objects

    def bits(self, capacity: i64) -> vec[i64]:
        """The column as words, with room for `capacity` objects."""
        if not len(self._words):
            self._words = zeros(capacity // WORD + 1)
            for obj in self._objects:
                self._flip(i64(obj))
        while len(self._words) * WORD <= capacity:
            self._words = append(self._words, 0)
        return self._words

    def add(self, obj: i64) -> None:
        if len(self._words) > 8 * self.size:  # too thin to be worth its bits
            self.objects()
            self._words = vec[i64]()
        if len(self._words):
            self.bits(obj)
            self._flip(obj)
        if len(self._objects) == self.size:
            self._objects = append(self._objects, i32(obj))
        self.size += 1

    def remove(self, obj: i64) -> None:
        if len(self._words):
            self._flip(obj)
        if len(self._words) and (self.size > LONG or len(self._objects) < self.size):
            self._objects = vec[i32]()
        else:
            self._objects = remove(self._objects, i32(obj))
        self.size -= 1

    def _flip(self, obj: i64) -> None:
        self._words[obj // WORD] ^= 1 << (obj % WORD)


def _nothing(number: int) -> vec[i32]:
    return vec[i32]()


@final
class Incidence:
    """Rows and columns. Those of a stored context are loaded when first needed."""

    def __init__(
        self,
        capacity: int = 0,
        load_row: Callable[[int], vec[i32]] = _nothing,
        load_column: Callable[[int], vec[i32]] = _nothing,
    ) -> None:
        self._load_row = load_row
        self._load_column = load_column
        self._columns: dict[int, AttributeExtent] = {}
        self._rows = vec[vec[i32]]([vec[i32]()] * capacity)  # empty until loaded
        self._emptied: set[int] = set()  # the rows that are empty whatever is stored
        self.scratch = zeros(capacity)  # a word for each object, zero between uses
        self.everything = self.column(NO_ATTRIBUTE)

    def capacity(self) -> i64:
        """All objects' numbers are below this."""
        return len(self.scratch)

    def row(self, obj: i64) -> vec[i32]:
        row = self._rows[obj]
        if not len(row) and obj not in self._emptied:
            row = self._rows[obj] = self._load_row(obj)
        return row

    def column(self, attribute: int) -> AttributeExtent:
        column = self._columns.get(attribute)
        if column is None:
            column = self._columns[attribute] = AttributeExtent(self._load_column(attribute))
        return column

    def forget_column(self, attribute: int) -> None:
        """Free a column that loading would give back."""
        del self._columns[attribute]

    def has(self, obj: i64) -> bool:
        words = self.everything.bits(self.capacity())
        return obj < self.capacity() and (words[obj // WORD] >> (obj % WORD)) & 1 != 0

    def add(self, obj: i64, attributes: list[int]) -> None:
        description = vec[i32](sorted(attributes))
        while obj >= self.capacity():
            self.scratch = append(self.scratch, 0)
            self._rows = append(self._rows, vec[i32]())
        self._set_row(obj, description)
        self.everything.add(obj)
        for attribute in description:
            self.column(attribute).add(obj)

    def remove(self, obj: i64) -> list[int]:
        """Take an object out, and return its description."""
        description = self.row(obj)
        self._set_row(obj, vec[i32]())
        self.everything.remove(obj)
        for attribute in description:
            self.column(attribute).remove(obj)
        return [int(attribute) for attribute in description]

    def is_maximal(self, obj: i64) -> bool:
        """Whether no object has all of this one's attributes and more."""
        description, rarest = self.row(obj), self.everything
        for attribute in description:
            column = self.column(attribute)
            if column.size < rarest.size:
                rarest = column
        size = len(description)
        for other in rarest.objects():
            row = self.row(i64(other))
            if len(row) > size and len(intersection(description, row)) == size:
                return False
        return True

    def _set_row(self, obj: i64, description: vec[i32]) -> None:
        self._rows[obj] = description
        if not len(description):
            self._emptied.add(obj)
