# mypyc: compile
"""Which documents have which words."""

from array import array
from collections.abc import Iterable
from itertools import zip_longest

from pyroaring import BitMap

from lisd.store.chunks import (
    CHUNK,
    CHUNK_BITS,
    Changes,
    Postings,
    entry_count,
    key_word,
    keys,
    same_record,
)
from lisd.store.numbers import Numbers
from lisd.store.sequences import BODY
from lisd.store.table import Table


def document_set(postings: Postings) -> BitMap:
    documents = array("I")
    documents.frombytes(memoryview(postings.documents).cast("B"))
    return BitMap(documents, optimize=False)


class Index:
    def __init__(self, table: Table, id_limit: int) -> None:
        self._table = table
        self._id_limit = id_limit
        self.changes = Changes()

    def postings(self, words: Iterable[int], field: int = BODY, whole: bool = False) -> Postings:
        """The words' postings, added together: anywhere, or in a title, author or name.

        With `whole`, not where they are only pieces of a word, as `java` is of JavaScript.
        """
        found = Postings()
        found.add(self._table.get_many(keys(sorted(words), field, self.chunks())), whole)
        return found

    def postings_of_many(self, words: Iterable[int], field: int, frequency: Numbers) -> Postings:
        """The same for thousands of words, given how many stored documents have each.

        Most are rare. So a word is not sought in a chunk of only older words, nor after its last.
        """
        found, spread = Postings(), frequency.values
        unseen, waiting = spread[:], sorted(words, reverse=True)
        sought: list[int] = []
        for chunk in self.chunks():
            last_key = self._table.last_key_before((chunk + 1).to_bytes(2))
            older, newest = len(sought), key_word(last_key) if last_key else -1
            while waiting and waiting[-1] <= newest:
                sought.append(waiting.pop())
            records = self._table.get_many(keys(sought, field, [chunk]))
            found.add(records)
            for key, entries in records:
                unseen[key_word(key)] -= entry_count(entries)
            if field != BODY:  # a word that is elsewhere in its documents may be at its end, too
                unsure = [word for word in sought[older:] if unseen[word] > 0]
                for key, entries in self._table.get_many(keys(unsure, BODY, [chunk])):
                    if entry_count(entries) == spread[key_word(key)]:
                        unseen[key_word(key)] = 0
            sought = [word for word in sought if unseen[word] > 0]
        return found

    def chunks(self) -> range:
        return range((self._id_limit + CHUNK - 1) >> CHUNK_BITS)

    def documents(self, words: Iterable[int], field: int = BODY) -> BitMap:
        return document_set(self.postings(words, field))

    def flush(self, id_limit: int) -> None:
        changes, self.changes = self.changes, Changes()
        records = changes.records()
        self._id_limit = id_limit
        if records and not self._table.has_keys_from(records[0][0][:2]):
            self._table.put_many(records)  # new chunks: nothing to merge with
            return
        merged = dict(records)
        for key, stored in self._table.get_many(merged):
            merged[key] = changes.surviving(key, stored) + merged[key]
        self._table.update(merged)

    def differs(self, chunk: int, expected: Changes) -> bool:
        """Whether a chunk's records are other than those of its documents, added afresh."""
        stored = self._table.scan(chunk.to_bytes(2))
        return any(
            ours != theirs and not (ours and theirs and same_record(ours, theirs))
            for ours, theirs in zip_longest(stored, expected.records())
        )

    def has_chunks_from(self, chunk: int) -> bool:
        return self._table.has_keys_from(chunk.to_bytes(2))


def room_in_chunk(id_limit: int) -> int:
    """How many new documents complete the last chunk. Batches that end there rewrite nothing."""
    return ((id_limit >> CHUNK_BITS) + 1 << CHUNK_BITS) - id_limit
