# mypyc: compile
"""Attribute ids, as the lattice holds them: each stands for a term, a key phrase or a tag.

The lowest bits tell which. Terms are the commonest and get the even ids, which pack shortest.
"""

from collections.abc import Callable

from lisd.store.meta import LAST_TAG, Meta
from lisd.store.records import encode, pack, unpack
from lisd.store.table import Table, bounded, number_key


def term_attribute(term: int) -> int:
    return 2 * term


def attribute_term(attribute: int) -> int | None:
    """None for a key phrase or a tag."""
    return None if attribute % 2 else attribute // 2


def is_tag(attribute: int) -> bool:
    return attribute % 4 == 1


def is_phrase(attribute: int) -> bool:
    return attribute % 4 == 3


def next_phrase(last: int) -> int:
    return last + 4


class TagAttributes:
    def __init__(self, table: Table, meta: Meta) -> None:
        self._table = table
        self._meta = meta

    def attribute(self, tag: str) -> int | None:
        value = self._table.get(_key(tag))
        return None if value is None else int.from_bytes(value)

    def tag(self, attribute: int) -> str:
        """In folded case; the tag's column has the user's spelling."""
        tag: str = unpack(self._table.get(b"#" + number_key(attribute)) or b"")
        return tag

    def register(self, tag: str) -> int:
        attribute = self.attribute(tag)
        if attribute is None:
            attribute = self._meta[LAST_TAG] + 4
            self._meta[LAST_TAG] = attribute
            self._table.put(_key(tag), number_key(attribute))
            self._table.put(b"#" + number_key(attribute), pack(tag.casefold()))
        return attribute

    def drop(self, is_unused: Callable[[str, int], bool]) -> None:
        """Forget the tags of which this says so, given the name and the attribute."""
        for key, name in list(self._table.scan(b"#")):
            if is_unused(unpack(name), int.from_bytes(key[1:])):
                self._table.delete(key)
                self._table.delete(_key(unpack(name)))


def _key(tag: str) -> bytes:
    return b"=" + bounded(encode(tag.casefold()))
