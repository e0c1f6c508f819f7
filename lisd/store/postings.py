# mypyc: compile
"""Which documents have which words."""

from array import array
from collections.abc import Iterable
from itertools import zip_longest

from pyroaring import BitMap

from lisd.store.chunks import CHUNK_BITS, Changes, Postings, keys, same_record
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

    def postings(self, words: Iterable[int], field: int = BODY) -> Postings:
        """The words' postings, added together: anywhere, or in a title, author or name."""
        return Postings(self._table.get_many(keys(sorted(words), field, self._id_limit)))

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
