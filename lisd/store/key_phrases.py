# mypyc: compile
"""Key phrases, and their attributes. A phrase is stored while some document is about it.

A phrase is known by its units. A word with a term counts as that term, so `oil price` and `oil
prices` are one phrase. Any other word, such as `of`, counts as the stem in its traits, negated.

    #, attribute -> its units, and then its words, each twice its id plus one after a hyphen
    =, units     -> its attribute
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from librt.vecs import vec
from mypy_extensions import i64

from lisd.store import varints
from lisd.store.attributes import next_phrase
from lisd.store.meta import LAST_PHRASE, Meta
from lisd.store.prose import stem_in, word_traits
from lisd.store.records import BadRecordError
from lisd.store.table import Table, number_key

LONGEST_PHRASE: Final = 3  # words

Units = tuple[int, ...]


def unit_without_term(word: str, language: str) -> int:
    return -int(stem_in(i64(word_traits(word, language))))


class KeyPhrase(NamedTuple):
    units: Units
    words: tuple[int, ...]  # as the first document spelt it; they may have left the library since
    joined: tuple[bool, ...]  # for each word, whether a hyphen comes before it


def pack_units(units: vec[i64]) -> bytes:
    return varints.pack(vec[i64]([2 * unit if unit > 0 else 1 - 2 * unit for unit in units]))


def _units(numbers: vec[i64]) -> Units:
    return tuple([int(-(number >> 1) if number & 1 else number >> 1) for number in numbers])


class NewPhrases:
    """Phrases that have an attribute but are not stored yet. Void once a rival stores any."""

    def __init__(self, last: int) -> None:
        self._last = last
        self.attributes: dict[bytes, int] = {}  # by their packed units, in ascending order
        self.words: list[bytes] = []  # in the same order

    def add(self, units: bytes, words: vec[i64], joined: list[bool]) -> int:
        self._last = self.attributes[units] = next_phrase(self._last)
        marked = vec[i64]([2 * words[at] + i64(joined[at]) for at in range(len(words))])
        self.words.append(varints.pack(marked))
        return self._last

    def forget_stored(self, last: int) -> None:
        """Phrases are stored in the order of their attributes, now up to this one."""
        if next(iter(self.attributes.values()), last + 1) <= last:
            self.attributes = {units: a for units, a in self.attributes.items() if a > last}
            del self.words[: len(self.words) - len(self.attributes)]


class KeyPhrases:
    def __init__(self, table: Table, meta: Meta) -> None:
        self._table = table
        self._meta = meta

    @property
    def last(self) -> int:
        """The highest attribute that a phrase has had. None is used twice."""
        return self._meta[LAST_PHRASE]

    def attribute(self, units: Units) -> int | None:
        return self.attribute_of_packed(pack_units(vec[i64](units)))

    def attribute_of_packed(self, units: bytes) -> int | None:
        value = self._table.get(b"=" + units)
        return None if value is None else int.from_bytes(value)

    def phrase(self, attribute: int) -> KeyPhrase:
        data = self._table.get(b"#" + number_key(attribute))
        if data is None:
            raise BadRecordError(f"key phrase {attribute} is missing")
        numbers = varints.unpack(data)
        marked = numbers[len(numbers) // 2 :]
        words, joined = [int(word >> 1) for word in marked], [word & 1 == 1 for word in marked]
        return KeyPhrase(_units(numbers[: len(marked)]), tuple(words), tuple(joined))

    def __iter__(self) -> Iterator[int]:
        for key, _ in self._table.scan(b"#"):
            yield int.from_bytes(key[1:])

    def add(self, new: NewPhrases, up_to: int) -> None:
        """Store those whose attributes are not above this one."""
        stored, records, attributes = self.last, [], {}
        for (units, attribute), words in zip(new.attributes.items(), new.words):  # noqa: B905
            if stored < attribute <= up_to:
                key = attributes[b"=" + units] = number_key(attribute)
                records.append((b"#" + key, units + words))
        if records:
            self._table.put_many(records)
            self._table.update(attributes)
            self._meta[LAST_PHRASE] = up_to

    def drop(self, attributes: list[int]) -> None:
        for attribute in attributes:
            self._table.delete(b"=" + pack_units(vec[i64](self.phrase(attribute).units)))
            self._table.delete(b"#" + number_key(attribute))
