# mypyc: compile
"""Key phrases, and their attributes. A phrase is stored while some document is about it.

A phrase is known by its units. A word with a term counts as that term, so `oil price` and `oil
prices` are one phrase. Any other word, such as `of`, counts as the stem in its traits, negated.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from mypy_extensions import i64

from lisd.store.attributes import next_phrase
from lisd.store.meta import LAST_PHRASE, Meta
from lisd.store.prose import stem_in, word_traits
from lisd.store.records import BadRecordError, pack, unpack
from lisd.store.table import Table, number_key

LONGEST_PHRASE: Final = 3  # words

Units = tuple[int, ...]


def unit_without_term(word: str, language: str) -> int:
    return -int(stem_in(i64(word_traits(word, language))))


class KeyPhrase(NamedTuple):
    units: Units
    words: tuple[int, ...]  # as the first document spelt it; they may have left the library since
    joined: tuple[bool, ...]  # for each word, whether a hyphen comes before it


class KeyPhrases:
    def __init__(self, table: Table, meta: Meta) -> None:
        self._table = table
        self._meta = meta

    @property
    def last(self) -> int:
        """The highest attribute that a phrase has had. None is used twice."""
        return self._meta[LAST_PHRASE]

    def attribute(self, units: Units) -> int | None:
        value = self._table.get(b"=" + pack(units))
        return None if value is None else int.from_bytes(value)

    def phrase(self, attribute: int) -> KeyPhrase:
        data = self._table.get(b"#" + number_key(attribute))
        if data is None:
            raise BadRecordError(f"key phrase {attribute} is missing")
        return KeyPhrase._make(unpack(data))

    def __iter__(self) -> Iterator[int]:
        for key, _ in self._table.scan(b"#"):
            yield int.from_bytes(key[1:])

    def update(self, added: dict[int, tuple[bytes, bytes]], dropped: list[int]) -> None:
        changes: dict[bytes, bytes] = {}
        for attribute in dropped:
            changes[b"=" + pack(self.phrase(attribute).units)] = b""
            changes[b"#" + number_key(attribute)] = b""
        for attribute, (units, record) in added.items():
            changes[b"=" + units] = number_key(attribute)
            changes[b"#" + number_key(attribute)] = record
        self._table.update(changes)
        if added:
            self._meta[LAST_PHRASE] = max(self.last, max(added))


class NewPhrases:
    """Phrases that have an attribute but are not stored yet. Void once a rival stores any."""

    def __init__(self, last: int) -> None:
        self._last = self._stored = last
        self.attributes: dict[Units, int] = {}
        self.records: dict[int, tuple[bytes, bytes]] = {}  # its units and itself, both packed

    def add(self, units: Units, words: list[int], joined: list[bool]) -> int:
        self._last = self.attributes[units] = next_phrase(self._last)
        self.records[self._last] = pack(units), pack((units, words, joined))
        return self._last

    def forget_stored(self, last: int) -> None:
        """Phrases are stored in the order of their attributes, now up to this one."""
        if last != self._stored:
            self._stored = last
            self.attributes = {units: a for units, a in self.attributes.items() if a > last}
            self.records = {a: record for a, record in self.records.items() if a > last}
