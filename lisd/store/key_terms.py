# mypyc: compile
"""What each document is about, and which documents are about each word or phrase.

A phrase entails its words, and `about:oil` finds a document whose key term is `crude oil`. The
lattice holds only the key terms themselves: with the entailed ones it is several times as large.

    d, document  -> the number of its key terms; those, best first; all that they entail
    t, attribute -> its documents, a roaring bitmap

A bulk load writes them in this order, and so fills whole pages.
"""

from collections.abc import Iterable, Iterator
from typing import Final

from librt.strings import read_i32_le
from librt.vecs import append, vec
from mypy_extensions import i32, i64
from pyroaring import BitMap

from lisd.store.attributes import attribute_term, is_phrase
from lisd.store.key_phrases import KeyPhrase, KeyPhrases, NewPhrases, Units
from lisd.store.prose import spelt_out
from lisd.store.table import Table, number_key
from lisd.store.vocabulary import Vocabulary
from lisd.text.words import phrase_text

_DOCUMENT: Final = b"d"
_ATTRIBUTE: Final = b"t"


class KeyTerms:
    """Of one document, as attributes."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.topics = vec[i32]()  # the first `count` are its own; those entail the others

    def own(self) -> list[int]:
        """Best first."""
        return [int(attribute) for attribute in self.topics[: self.count]]

    def with_entailed(self) -> list[int]:
        return [int(attribute) for attribute in self.topics]


def key_terms_from(own: list[int], entailed: list[int]) -> KeyTerms:
    terms = KeyTerms()
    terms.count = len(own)
    for attribute in own + entailed:
        if i32(attribute) not in terms.topics:
            terms.topics = append(terms.topics, i32(attribute))
    return terms


def _pack(terms: KeyTerms) -> bytes:
    return bytes([terms.count]) + bytes(memoryview(terms.topics))


def _unpack(data: bytes | None) -> KeyTerms:
    terms = KeyTerms()
    if data:
        terms.count = data[0]
        terms.topics = vec[i32]([read_i32_le(data, at) for at in range(1, len(data), 4)])
    return terms


class KeyTermTable:
    def __init__(self, table: Table, phrases: KeyPhrases, vocabulary: Vocabulary) -> None:
        self._table = table
        self._vocabulary = vocabulary
        self.phrases = phrases
        self.new_phrases = NewPhrases(phrases.last)
        self._edited: dict[int, BitMap] = {}

    def of(self, document: int) -> KeyTerms:
        """Empty if it has not been described."""
        return _unpack(self._table.get(_DOCUMENT + number_key(document)))

    def of_many(self, documents: Iterable[int]) -> dict[int, KeyTerms]:
        """Of those that have been described."""
        keys = [_DOCUMENT + number_key(document) for document in documents]
        return {int.from_bytes(key[1:]): _unpack(data) for key, data in self._table.get_many(keys)}

    def documents(self, attribute: int) -> BitMap:
        """Those that have it as a key term, or a phrase that entails it."""
        edited = self._edited.get(attribute)
        if edited is not None:
            return edited
        data = self._table.get(_ATTRIBUTE + number_key(attribute))
        return BitMap() if data is None else BitMap.deserialize(data)

    def label(self, attribute: int) -> str:
        """What users see for a word or a phrase."""
        term = attribute_term(attribute)
        if term is not None:
            return self._vocabulary.label(self._vocabulary.term(term))
        phrase = self.phrases.phrase(attribute)
        return phrase_text(self._spellings(phrase), list(phrase.joined))

    def units(self, attribute: int) -> Units:
        """A word's is its term."""
        term = attribute_term(attribute)
        return self.phrases.phrase(attribute).units if term is None else (term,)

    def language(self, attribute: int) -> str:
        return self._vocabulary.term(max(self.units(attribute))).language

    def _spellings(self, phrase: KeyPhrase) -> list[str]:
        spellings = []
        for unit, word in zip(phrase.units, phrase.words, strict=True):
            if unit < 0:
                spellings.append(spelt_out(-unit))
            else:
                term = self._vocabulary.term(unit)
                first = [spelling for spelling, member in term.words.items() if member == word]
                spellings.append(first[0] if first else self._vocabulary.label(term))
        return spellings

    def described(self) -> Iterator[tuple[int, KeyTerms]]:
        for key, data in self._table.scan(_DOCUMENT):
            yield int.from_bytes(key[1:]), _unpack(data)

    def columns(self) -> Iterator[tuple[int, BitMap]]:
        for key, data in self._table.scan(_ATTRIBUTE):
            yield int.from_bytes(key[1:]), BitMap.deserialize(data)

    # Writing.

    def put(self, document: int, terms: KeyTerms) -> None:
        """Any phrase that is not stored yet must be among the `new_phrases`."""
        self.remove(document)
        self._table.append(_DOCUMENT + number_key(document), _pack(terms))
        for attribute in terms.topics:
            self._edit(attribute).add(document)

    def remove(self, document: int) -> None:
        key = _DOCUMENT + number_key(document)
        if (data := self._table.get(key)) is not None:
            self._table.delete(key)
            for attribute in _unpack(data).topics:
                self._edit(attribute).discard(document)

    def flush(self) -> None:
        """Once, at the end of a transaction."""
        changes, added, dropped = {}, {}, []
        new = self.new_phrases.records
        for attribute, documents in self._edited.items():
            changes[_ATTRIBUTE + number_key(attribute)] = (
                documents.serialize() if documents else b""
            )
            if attribute in new:
                if documents:
                    added[attribute] = new[attribute]
            elif is_phrase(attribute) and not documents:
                dropped.append(attribute)
        self._table.update(changes)
        self.phrases.update(added, dropped)
        self._edited = {}

    def _edit(self, attribute: int) -> BitMap:
        documents = self._edited.get(attribute)
        if documents is None:
            documents = self._edited[attribute] = self.documents(attribute)
        return documents
