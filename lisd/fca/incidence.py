# mypyc: compile
"""The paper's `row` and `col`: a context on numbers that changes one object at a time.

A set of attributes is an ascending `vec[i32]`.
"""

from collections.abc import Callable
from typing import Final

from librt.vecs import append, extend, pop, vec
from mypy_extensions import i32, i64

from lisd.fca.masks import WORD, bit, lowest_bit, zeros

NO_ATTRIBUTE: Final = -1  # its column holds every object


def intersection(first: vec[i32], second: vec[i32]) -> vec[i32]:
    shared = vec[i32](capacity=len(first))
    left: i64 = 0
    right: i64 = 0
    while left < len(first) and right < len(second):
        one, other = first[left], second[right]
        if one == other:
            shared = append(shared, one)
        left += i64(one <= other)
        right += i64(other <= one)
    return shared


class Column:
    """The objects that have one attribute: a list while they are few, else a bit each."""

    def __init__(self, objects: vec[i32]) -> None:
        self.size: i64 = len(objects)
        self.dense = False
        self._objects = objects
        self.words = vec[i64]()

    def objects(self) -> vec[i32]:
        """In no particular order, and valid until the column changes."""
        if not self.dense:
            return self._objects
        objects = vec[i32](capacity=self.size)
        for index in range(len(self.words)):
            word = self.words[index]
            while word:
                objects = append(objects, i32(index * WORD + lowest_bit(word)))
                word &= word - 1
        return objects

    def bits(self, capacity: i64) -> vec[i64]:
        """The column as words with room for `capacity` objects. It stays in that form."""
        while len(self.words) * WORD < capacity:
            self.words = append(self.words, 0)
        if not self.dense:
            for obj in self._objects:
                self._flip(i64(obj))
            self.dense, self._objects = True, vec[i32]()
        return self.words

    def add(self, obj: i64) -> None:
        if self.dense and self.size * 16 < len(self.words):  # the context has outgrown it
            self._objects = self.objects()
            self.dense, self.words = False, vec[i64]()
        if self.dense:
            self.bits(obj + 1)
            self._flip(obj)
        else:
            self._objects = append(self._objects, i32(obj))
        self.size += 1

    def remove(self, obj: i64) -> None:
        if self.dense:
            self._flip(obj)
        else:
            index = self.size - 1
            while self._objects[index] != i32(obj):
                index -= 1
            self._objects[index] = self._objects[self.size - 1]
            self._objects, _ = pop(self._objects)
        self.size -= 1

    def _flip(self, obj: i64) -> None:
        self.words[obj // WORD] ^= bit(obj % WORD)


def _nothing(number: int) -> vec[i32]:
    return vec[i32]()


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
        self._columns: dict[int, Column] = {}
        self._rows = vec[vec[i32]]([vec[i32]()])
        self._row_numbers = zeros(capacity)  # an object's place in _rows; 0 until it is loaded
        self.scratch = zeros(capacity)  # a word for each object, zero between uses
        self.everything = self.column(NO_ATTRIBUTE)

    def capacity(self) -> i64:
        """All objects' numbers are below this."""
        return len(self.scratch)

    def row(self, obj: i64) -> vec[i32]:
        if not self._row_numbers[obj]:
            self._set_row(obj, self._load_row(obj))
        return self._rows[self._row_numbers[obj]]

    def column(self, attribute: int) -> Column:
        column = self._columns.get(attribute)
        if column is None:
            column = self._columns[attribute] = Column(self._load_column(attribute))
        return column

    def forget_column(self, attribute: int) -> None:
        """Free a column that loading would give back."""
        del self._columns[attribute]

    def has(self, obj: i64) -> bool:
        words = self.everything.bits(self.capacity())
        return obj < self.capacity() and words[obj // WORD] & bit(obj % WORD) != 0

    def add(self, obj: i64, description: vec[i32]) -> None:
        if obj >= self.capacity():
            more = zeros(obj + WORD - self.capacity())
            self.scratch = extend(self.scratch, more)
            self._row_numbers = extend(self._row_numbers, more)
        self._set_row(obj, description)
        self.everything.add(obj)
        for attribute in description:
            self.column(attribute).add(obj)

    def remove(self, obj: i64) -> vec[i32]:
        """Take an object out, and return its description."""
        description = self.row(obj)
        self._set_row(obj, vec[i32]())
        self.everything.remove(obj)
        for attribute in description:
            self.column(attribute).remove(obj)
        return description

    def is_maximal(self, description: vec[i32]) -> bool:
        """Whether no object has all of these attributes and more."""
        rarest = self.everything
        for attribute in description:
            column = self.column(attribute)
            if column.size < rarest.size:
                rarest = column
        size = len(description)
        for obj in rarest.objects():
            row = self.row(i64(obj))
            if len(row) > size and len(intersection(description, row)) == size:
                return False
        return True

    def _set_row(self, obj: i64, description: vec[i32]) -> None:
        if self._row_numbers[obj]:
            self._rows[self._row_numbers[obj]] = description
        else:
            self._row_numbers[obj] = len(self._rows)
            self._rows = append(self._rows, description)
