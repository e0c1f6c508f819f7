# mypyc: compile
"""What each document is about, and which documents are about each word or phrase.

A phrase entails its words, and `about:oil` finds a document whose key term is `crude oil`. The
lattice holds only the key terms themselves: with the entailed ones it is several times as large.

    d, document  -> the number of its key terms; those, best first; all that they entail; as varints
    t, attribute -> its documents, as `lisd.store.document_sets` packs them

A bulk load writes them in this order, and so fills whole pages.
"""

from collections.abc import Iterable, Iterator
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i32, i64
from pyroaring import BitMap

from lisd.store import varints
from lisd.store.attributes import attribute_term, is_phrase
from lisd.store.document_sets import DocumentSets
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
    return bytes([terms.count]) + varints.pack(vec[i64]([i64(topic) for topic in terms.topics]))


def _unpack(data: bytes | None) -> KeyTerms:
    terms = KeyTerms()
    if data:
        terms.count = data[0]
        terms.topics = vec[i32]([i32(topic) for topic in varints.unpack(data[1:])])
    return terms


class KeyTermTable:
    def __init__(self, table: Table, phrases: KeyPhrases, vocabulary: Vocabulary) -> None:
        self._table = table
        self._vocabulary = vocabulary
        self.phrases = phrases
        self.new_phrases = NewPhrases(phrases.last)
        self._about = DocumentSets(table, _ATTRIBUTE)
        self._last_phrase: i64 = 0  # of those that were put

    def of(self, document: int) -> KeyTerms:
        """Empty if it has not been described."""
        return _unpack(self._table.get(_DOCUMENT + number_key(document)))

    def of_many(self, documents: Iterable[int]) -> dict[int, KeyTerms]:
        """Of those that have been described."""
        keys = [_DOCUMENT + number_key(document) for document in documents]
        return {int.from_bytes(key[1:]): _unpack(data) for key, data in self._table.get_many(keys)}

    def documents(self, attribute: int) -> BitMap:
        """Those that have it as a key term, or a phrase that entails it."""
        return self._about.get(attribute)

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
        return iter(self._about)

    # Writing.

    def put(self, document: int, terms: KeyTerms) -> None:
        """Any phrase that is not stored yet must be among the `new_phrases`."""
        self.remove(document)
        self._table.append(_DOCUMENT + number_key(document), _pack(terms))
        self._about.add(document, terms.with_entailed())
        for attribute in terms.topics:
            if is_phrase(attribute):
                self._last_phrase = max(self._last_phrase, i64(attribute))

    def remove(self, document: int) -> None:
        key = _DOCUMENT + number_key(document)
        if (data := self._table.get(key)) is not None:
            self._table.delete(key)
            self._about.discard(document, _unpack(data).with_entailed())

    def flush(self) -> None:
        """Once, at the end of a transaction."""
        self._about.flush()
        self.phrases.add(self.new_phrases, self._last_phrase)
        self.phrases.drop([attribute for attribute in self._about.emptied if is_phrase(attribute)])
