# mypyc: compile
"""The bytes of postings.

A record holds one word's postings for one chunk of document ids. Its key is the chunk, the word
and the field, so a bulk load only ever appends to the table. The field is a section of
`lisd.store.sequences`, BODY standing for them all.

An entry is 16 bits: the document's offset in the chunk, and above it the word's frequency. If
that is 15 or more, the next byte holds it, up to 254. It is zero if the word is only a piece of
another.
"""

from collections.abc import Iterable
from typing import Final

from librt.strings import (
    BytesWriter,
    read_u16_le,
    read_u32_be,
    write_u16_be,
    write_u16_le,
    write_u32_be,
)
from librt.vecs import append, vec
from mypy_extensions import i32, i64, u8, u16, u32

from lisd.store.numbers import Numbers
from lisd.store.radix import sorted_above
from lisd.store.sequences import BODY, READINGS, count_words, sections
from lisd.store.varints import unpack

CHUNK_BITS: Final = 12
CHUNK: Final = 1 << CHUNK_BITS
_LONG: Final = 15
_MOST_FREQUENT: Final = 254
_ABSENT: Final = 255  # as a frequency in memory: the posting only marks its record as changed
# In memory a posting is one number: from the top, its word, field, frequency and offset.
_SLOT_SHIFT: Final = CHUNK_BITS + 8


def _key(key: BytesWriter, chunk: i64, slot: i64) -> bytes:
    """The writer is only scratch space."""
    key.truncate(0)
    write_u16_be(key, u16(chunk))
    write_u32_be(key, u32(slot >> 2))
    key.append(u8(slot & 3))
    return key.getvalue()


def keys(words: list[int], field: int, chunks: Iterable[int]) -> list[bytes]:
    scratch = BytesWriter()
    return [_key(scratch, chunk, word << 2 | field) for chunk in chunks for word in words]


def key_word(key: bytes) -> int:
    return int(read_u32_be(key, 2))


def entry_count(entries: bytes) -> int:
    count: i64 = 0
    index: i64 = 0
    while index < len(entries):
        count, index = count + 1, _entry_at(entries, index)[1]
    return count


def _offset(posting: i64) -> i64:
    return posting & (CHUNK - 1)


def _count(posting: i64) -> i64:
    return posting >> CHUNK_BITS & 255


def _write(entries: BytesWriter, posting: i64) -> None:
    count = _count(posting)
    write_u16_le(entries, u16(min(count, _LONG) << CHUNK_BITS | _offset(posting)))
    if count >= _LONG:
        entries.append(u8(count))


def _entry_at(entries: bytes, index: i64) -> tuple[i64, i64]:
    """The posting, and where the next entry starts."""
    posting = i64(read_u16_le(entries, index))
    if _count(posting) == _LONG:
        return i64(entries[index + 2]) << CHUNK_BITS | _offset(posting), index + 3
    return posting, index + 2


def _read(entries: bytes) -> vec[i64]:
    postings = vec[i64](capacity=len(entries) // 2)
    index: i64 = 0
    while index < len(entries):
        posting, index = _entry_at(entries, index)
        postings = append(postings, posting)
    return postings


def same_record(one: tuple[bytes, bytes], other: tuple[bytes, bytes]) -> bool:
    """The order of a record's entries does not matter."""
    return one[0] == other[0] and sorted(_read(one[1])) == sorted(_read(other[1]))


class Postings:
    """The documents that have any of some words, and how often each has them. Not sorted."""

    def __init__(self) -> None:
        self.documents = vec[i32]()
        self.counts = vec[i32]()

    def add(self, records: list[tuple[bytes, bytes]], whole: bool = False) -> None:
        """In key order, and all that there are of their chunks. A piece counts unless `whole`."""
        documents, counts = self.documents, self.counts
        seen_at = vec[i32]([0] * (CHUNK if len(records) > 1 else 1))  # a position plus one
        mask = len(seen_at) - 1
        for key, entries in records:
            base: i64 = (key[0] << 8 | key[1]) << CHUNK_BITS
            index: i64 = 0
            while index < len(entries):
                posting, index = _entry_at(entries, index)
                if whole and not _count(posting):
                    continue
                document, count = i32(base + _offset(posting)), i32(max(_count(posting), 1))
                position = i64(seen_at[posting & mask]) - 1
                if position >= 0 and documents[position] == document:
                    counts[position] += count
                else:
                    documents = append(documents, document)
                    counts = append(counts, count)
                    seen_at[posting & mask] = i32(len(documents))
        self.documents, self.counts = documents, counts

    def add_once(self, others: Iterable[int]) -> None:
        for document in others:
            self.documents = append(self.documents, i32(document))
            self.counts = append(self.counts, 1)


class _Chunk:
    def __init__(self) -> None:
        self.postings = vec[i64]()
        self.removed = vec[bool]([False] * CHUNK)


class Changes:
    """Postings waiting to be written. Write them before removing a document just added."""

    def __init__(self) -> None:
        self._chunks: dict[int, _Chunk] = {}

    def add(self, document: i64, sequence: bytes, frequency: Numbers) -> None:
        """Also counts the document into the `frequency` of its words."""
        for word in self._note(document, unpack(sequence), True):
            frequency.values[word] += 1

    def remove(self, document: i64, sequence: bytes, frequency: Numbers) -> list[int]:
        """Returns the words that no document has any more."""
        unused: list[int] = []
        for word in self._note(document, unpack(sequence), False):
            frequency.values[word] -= 1
            if not frequency.values[word]:
                unused.append(word)
        self._chunks[document >> CHUNK_BITS].removed[_offset(document)] = True
        return unused

    def _note(self, document: i64, words: vec[i64], present: bool) -> vec[i64]:
        """Returns the document's distinct words."""
        if document >> CHUNK_BITS not in self._chunks:
            self._chunks[document >> CHUNK_BITS] = _Chunk()
        chunk, parts = self._chunks[document >> CHUNK_BITS], sections(words)
        postings, anywhere = chunk.postings, count_words(words)
        for field in range(i64(READINGS)):
            if field != BODY and not len(parts[field]):
                continue
            tally = anywhere if field == BODY else count_words(parts[field])
            for index in range(len(tally.items)):
                count = min(tally.counts[index], _MOST_FREQUENT) if present else _ABSENT
                slot = tally.items[index] << 2 | field
                posting = slot << _SLOT_SHIFT | count << CHUNK_BITS | _offset(document)
                postings = append(postings, posting)
        chunk.postings = postings
        return anywhere.items

    def records(self) -> list[tuple[bytes, bytes]]:
        """Every record touched, in key order, with just the entries to add to it."""
        records: list[tuple[bytes, bytes]] = []
        entries, scratch = BytesWriter(), BytesWriter()
        for number in sorted(self._chunks):
            postings = sorted_above(self._chunks[number].postings, _SLOT_SHIFT)
            for index in range(len(postings)):
                slot = postings[index] >> _SLOT_SHIFT
                if _count(postings[index]) != _ABSENT:
                    _write(entries, postings[index])
                if index + 1 == len(postings) or postings[index + 1] >> _SLOT_SHIFT != slot:
                    records.append((_key(scratch, number, slot), entries.getvalue()))
                    entries.truncate(0)
        return records

    def surviving(self, key: bytes, entries: bytes) -> bytes:
        """A stored record without the removed documents."""
        removed = self._chunks[key[0] << 8 | key[1]].removed
        kept = BytesWriter()
        for posting in _read(entries):
            if not removed[_offset(posting)]:
                _write(kept, posting)
        return kept.getvalue()
