# mypyc: compile
"""A document's title and body as key terms are chosen from them: words, with their flags."""

from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64
from xxhash import xxh32_intdigest

from lisd.store.numbers import Numbers
from lisd.store.records import BadRecordError, encode, pack, unpack
from lisd.store.sequences import BODY, TITLE, main_words
from lisd.store.table import Table, number_key
from lisd.text.languages import stem
from lisd.text.word_classes import EMPTY, word_class

_CLASS_BITS: Final = 4
_SHORT: Final = 3  # bytes
_HASHED: Final = 1 << 26  # every hash is at least this, and every short spelling is less


def word_traits(word: str, language: str, stemmed: str = "") -> i32:
    """What is kept of each word, in one number: its class, and a hash of its stem.

    A short word without a term, such as `of` or the `x` of `x-ray`, may stand in a key phrase.
    Since nothing else leads from its id to its spelling, that takes the place of the hash.
    `stemmed` is its stem, if that is at hand.
    """
    kind = word_class(word, language)
    spelling = encode(word if kind < EMPTY else stemmed or stem(word, language))
    if kind < EMPTY and len(spelling) <= _SHORT:
        return i32(int.from_bytes(spelling) << _CLASS_BITS | kind)
    code = xxh32_intdigest(encode(language) + b" " + spelling) % _HASHED + _HASHED
    return i32(code << _CLASS_BITS | kind)


def is_spelt_out(traits: i64) -> bool:
    return stem_in(traits) < _HASHED


def spelt_out(code: int) -> str:
    return code.to_bytes(_SHORT).lstrip(b"\0").decode()


def class_in(traits: i64) -> i64:
    return traits & (1 << _CLASS_BITS) - 1


def stem_in(traits: i64) -> i64:
    return traits >> _CLASS_BITS


class Prose:
    """The title's words and then the body's. For each: its id, term, traits and flags."""

    def __init__(self, language: str, title_flags: bytes, body_flags: bytes) -> None:
        self.language = language
        self.title_length: i64 = len(title_flags)
        self.flags = title_flags + body_flags
        self.words = vec[i64]()
        self.terms = vec[i64]()
        self.traits = vec[i64]()


class ProseTable:
    """It holds the flags of `lisd.text.prose`. The words are those of the sequence."""

    def __init__(self, table: Table, term_of: Numbers, traits: Numbers) -> None:
        self._table = table
        self._term_of = term_of
        self._traits = traits

    def get(self, document: int, sequence: bytes) -> Prose:
        language, title_flags, body_flags = self._record(document)
        prose = Prose(language, title_flags, body_flags)
        words = extend(main_words(sequence, TITLE), main_words(sequence, BODY)[: len(body_flags)])
        if len(words) != len(prose.flags):
            raise BadRecordError(f"the prose of document {document} does not fit its words")
        term_of, traits = self._term_of.values, self._traits.values
        prose.words = words
        prose.terms = vec[i64]([i64(term_of[word]) for word in words])
        prose.traits = vec[i64]([i64(traits[word]) for word in words])
        return prose

    def put(self, document: int, language: str, title_flags: bytes, body_flags: bytes) -> None:
        self._table.append(number_key(document), pack((language, title_flags, body_flags)))

    def put_title(self, document: int, title_flags: bytes) -> None:
        language, _, body_flags = self._record(document)
        self.put(document, language, title_flags, body_flags)

    def delete(self, document: int) -> None:
        self._table.delete(number_key(document))

    def _record(self, document: int) -> tuple[str, bytes, bytes]:
        data = self._table.get(number_key(document))
        if data is None:
            raise BadRecordError(f"the prose of document {document} is missing")
        record: tuple[str, bytes, bytes] = unpack(data)
        return record
