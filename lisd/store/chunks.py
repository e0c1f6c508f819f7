# mypyc: compile
"""The bytes of postings.

A record holds one word's postings for one chunk of document ids, three bytes to a document: its
offset in the chunk, and the word's frequency there. Keys begin with the chunk, so a bulk load
only ever appends to the table.
"""

from typing import Final

from librt.strings import BytesWriter, read_u16_le, write_u16_be, write_u16_le, write_u32_be
from librt.vecs import append, vec
from mypy_extensions import i32, i64, u16, u32

from lisd.store.sequences import AUTHOR, BODY, NAME, TITLE, count_words, sections

CHUNK_BITS: Final = 12
CHUNK: Final = 1 << CHUNK_BITS
_ENTRY: Final = 3
_MOST_FREQUENT: Final = 255


def _slot(chunk: i64, field: i64, word: i64) -> i64:
    """A record's key as a number. The field is a section; BODY stands for all of them."""
    return chunk << 34 | field << 32 | word


def slot_key(slot: i64) -> bytes:
    key = BytesWriter()
    write_u16_be(key, u16(slot >> 34))
    key.append(slot >> 32 & 3)
    write_u32_be(key, u32(slot & 0xFFFFFFFF))
    return key.getvalue()


def keys(words: list[int], field: int, documents: int) -> list[bytes]:
    """The keys that may hold these words, chunk by chunk, for ids below `documents`."""
    chunks = (documents + CHUNK - 1) >> CHUNK_BITS
    return [slot_key(_slot(chunk, field, word)) for chunk in range(chunks) for word in words]


def same_record(one: tuple[bytes, bytes], other: tuple[bytes, bytes]) -> bool:
    """The order of a record's entries does not matter."""
    return one[0] == other[0] and _sorted_entries(one[1]) == _sorted_entries(other[1])


def _sorted_entries(entries: bytes) -> list[bytes]:
    return sorted([entries[index : index + _ENTRY] for index in range(0, len(entries), _ENTRY)])


class Postings:
    """The documents that have any of some words, and how often each has them. Not sorted."""

    def __init__(self, records: list[tuple[bytes, bytes]]) -> None:
        most: i64 = 0
        for _, entries in records:
            most += len(entries) // _ENTRY
        documents = vec[i32](capacity=most)
        counts = vec[i32](capacity=most)
        seen_at = vec[i32]([0] * (CHUNK if len(records) > 1 else 1))  # a position plus one
        mask = len(seen_at) - 1
        for key, entries in records:
            base: i32 = (key[0] << 8 | key[1]) << CHUNK_BITS
            for index in range(0, i64(len(entries)), _ENTRY):
                offset = i32(read_u16_le(entries, index))
                position = i64(seen_at[i64(offset) & mask]) - 1
                if position >= 0 and documents[position] == base + offset:
                    counts[position] += entries[index + 2]
                else:
                    documents = append(documents, base + offset)
                    counts = append(counts, entries[index + 2])
                    seen_at[i64(offset) & mask] = i32(len(documents))
        self.documents = documents
        self.counts = counts


class Changes:
    """Postings waiting to be written. Write them before removing a document just added."""

    def __init__(self) -> None:
        self._added: dict[int, BytesWriter] = {}
        self._removed: dict[int, vec[i32]] = {}  # per chunk, a flag for each offset

    def add(self, document: i64, words: vec[i64], frequency: vec[i32]) -> None:
        """Also counts the document into the `frequency` of its words."""
        for field, part in _fields(words):
            tally = count_words(part)
            for index in range(len(tally.items)):
                entries = self._entries(document, field, tally.items[index])
                write_u16_le(entries, u16(document & (CHUNK - 1)))
                entries.append(max(1, min(tally.counts[index], _MOST_FREQUENT)))
                if field == BODY:
                    frequency[tally.items[index]] += 1

    def remove(self, document: i64, words: vec[i64], frequency: vec[i32]) -> list[int]:
        """Returns the words that no document has any more."""
        chunk = document >> CHUNK_BITS
        if chunk not in self._removed:
            self._removed[chunk] = vec[i32]([0] * CHUNK)
        self._removed[chunk][document & (CHUNK - 1)] = 1
        unused: list[int] = []
        for field, part in _fields(words):
            for word in count_words(part).items:
                self._entries(document, field, word)
                if field == BODY:
                    frequency[word] -= 1
                    if not frequency[word]:
                        unused.append(word)
        return unused

    def _entries(self, document: i64, field: i64, word: i64) -> BytesWriter:
        slot = _slot(document >> CHUNK_BITS, field, word)
        entries = self._added.get(slot)
        if entries is None:
            entries = self._added[slot] = BytesWriter()
        return entries

    def records(self) -> list[tuple[bytes, bytes]]:
        """Every record touched, in key order, with just the entries to add to it."""
        return [(slot_key(slot), self._added[slot].getvalue()) for slot in sorted(self._added)]

    def surviving(self, key: bytes, entries: bytes) -> bytes:
        """A stored record without the removed documents."""
        removed = self._removed.get(key[0] << 8 | key[1])
        if removed is None:
            return entries
        kept = BytesWriter()
        for index in range(0, i64(len(entries)), _ENTRY):
            offset = read_u16_le(entries, index)
            if not removed[i64(offset)]:
                write_u16_le(kept, offset)
                kept.append(entries[index + 2])
        return kept.getvalue()


def _fields(words: vec[i64]) -> list[tuple[int, vec[i64]]]:
    parts = sections(words)
    return [(BODY, words), (TITLE, parts[TITLE]), (AUTHOR, parts[AUTHOR]), (NAME, parts[NAME])]
