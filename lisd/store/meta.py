"""The table of small named values, and the type of each."""

from typing import Generic, TypeVar

from lisd.store.records import pack, unpack
from lisd.store.table import Table

T = TypeVar("T")


class Key(Generic[T]):
    def __init__(self, name: str, default: T) -> None:
        self.name = name.encode()
        self.default = default


GENERATION = Key("generation", 0)  # one more with each commit
JOURNAL = Key("journal", 0)  # the position up to which the journal is applied
COMPACTED_JOURNAL = Key("compacted journal", 0)  # its size when it was last rewritten
FACTS = Key[tuple[tuple[str, ...], ...]]("facts", ())
ROOTS = Key[tuple[tuple[bytes, tuple[int, int]], ...]]("roots", ())  # each with device and inode
ABSENT_ROOTS = Key[tuple[bytes, ...]]("absent roots", ())  # when they were last looked for

# The settings that shape the store, so that readers need no settings file.
KEY_TERMS = Key("key terms", 0)
STEM_REPAIR = Key("stem repair", "")
ANALYSIS = Key("analysis", "")  # the version of `lisd.text` that made the words

REMOVED_SINCE = Key("removed since", 0.0)  # when text first went that the file may still hold
MUST_PURGE = Key("must purge", False)  # some of it was forgotten or ignored

TURNOVER = Key("turnover", (0, 0))  # documents when all were described, and changes since
WORD_LIMIT = Key("limit of free words", 0)  # every id is below this
TERM_LIMIT = Key("limit of free terms", 0)
UNUSED_WORDS = Key("unused words", 0)
LAST_TAG = Key("last tag", -3)  # its attribute
LAST_PHRASE = Key("last phrase", -1)  # its attribute


class Meta:
    def __init__(self, table: Table) -> None:
        self._table = table

    def __getitem__(self, key: Key[T]) -> T:
        data = self._table.get(key.name)
        value: T = key.default if data is None else unpack(data)
        return value

    def __setitem__(self, key: Key[T], value: T) -> None:
        self._table.put(key.name, pack(value))
