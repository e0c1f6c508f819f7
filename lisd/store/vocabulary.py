# mypyc: compile
"""Words and terms.

A word is one spelling in one language. A term is a group of words that share a stem and a
meaning. Stop words and numbers belong to no term.
"""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple, final

from librt.strings import read_u32_be
from librt.vecs import vec
from mypy_extensions import i32

from lisd.store.database import Tables
from lisd.store.directory import Directory
from lisd.store.numbers import Numbers
from lisd.store.prose import class_in
from lisd.store.records import BadRecordError, encode, pack, unpack
from lisd.store.spellings import Matching, Spellings
from lisd.store.table import bounded, number_key, searchable
from lisd.text.word_classes import SELDOM_NOUN

_NOUN_BONUS: Final = 4  # enough for `reply` to beat `replied`, but not `crudes` to beat `crude`


@final
class Word:
    """Not a named tuple, which takes longer to make than to read."""

    def __init__(self, key: bytes, number: int) -> None:
        folded, language, accented = key.decode(errors="ignore").split("\0")
        self.id = number
        self.language = language
        self.spelling = accented or folded


class Term(NamedTuple):
    language: str
    stem: str
    words: dict[str, int]  # spelling to id


def word_key(folded: str, language: str, spelling: str) -> bytes:
    """Spellings that differ only in accents or language are neighbours."""
    accented = b"" if spelling == folded else bounded(encode(spelling))
    return b"%b\0%b\0%b" % (bounded(encode(folded)), language.encode(), accented)


def _spelling(key: bytes) -> str:
    folded, _, accented = key.split(b"\0")
    return (accented or folded).decode("utf-8", "ignore")


@final
class WordList:
    """Every word's key, and the ids that have been looked up."""

    def __init__(self, keys: Iterable[bytes]) -> None:
        self.directory = Directory(keys)
        self.ids = vec[i32]([0] * len(self.directory))


def _stem_key(language: str, stem: str) -> bytes:
    return bounded(encode(f"{language}\0{stem}"))


class Vocabulary:
    def __init__(
        self, tables: Tables, word_frequency: Numbers, term_of: Numbers, traits: Numbers
    ) -> None:
        self._tables = tables
        self.frequency = word_frequency  # for each word, the number of documents that have it
        self.term_of = term_of  # for each word, its term or zero
        self.traits = traits  # for each word, as `lisd.store.prose` packs them
        self._words: dict[bytes, bytes] = {}
        self._terms: dict[bytes, bytes] = {}
        self._stems: dict[bytes, bytes] = {}

    def spelled(self, folded: str) -> list[Word]:
        """The words in use that fold to this."""
        return list(self._in_use(bounded(encode(folded)) + b"\0"))

    def starting(self, folded: str = "") -> Iterator[Word]:
        return self._in_use(searchable(encode(folded)))

    def completions(self, folded: str) -> Spellings:
        """The words of `starting`, made faster: a prefix may have 100,000."""
        frequency = self.frequency.values
        ids: list[int] = []
        keys: list[bytes] = []
        for key, value in self._tables["words"].scan(searchable(encode(folded))):
            if frequency[word := int(read_u32_be(value, 0))]:
                ids.append(word)
                keys.append(key)
        return Matching(ids, lambda position: _spelling(keys[position]), " " + folded)

    def word_list(self) -> WordList:
        """It reads every word's key: an index of endings would cost each bulk load far more."""
        return WordList(self._tables["words"].all_keys())

    def containing(self, piece: str, words: WordList) -> Spellings:
        """A space after the folded piece stands for a word's end."""
        frequency, get = self.frequency.values, self._tables["words"].get
        directory, known = words.directory, words.ids
        ids: list[int] = []
        numbers: list[int] = []
        for number in directory.having(encode(piece.replace(" ", "\0")), 0):
            if not known[number]:
                known[number] = i32(read_u32_be(get(directory.key(number)) or b"", 0))
            if frequency[word := int(known[number])]:
                ids.append(word)
                numbers.append(number)
        return Matching(ids, lambda position: _spelling(directory.key(numbers[position])), piece)

    def _in_use(self, prefix: bytes) -> Iterator[Word]:
        frequency = self.frequency
        for key, value in self._tables["words"].scan(prefix):
            if frequency[word := int(read_u32_be(value, 0))]:
                yield Word(key, word)

    def term(self, term: int) -> Term:
        data = self._tables["terms"].get(number_key(term))
        if data is None:
            raise BadRecordError(f"term {term} is missing")
        return Term._make(unpack(data))

    def members(self, term: int) -> list[int]:
        return list(self.term(term).words.values())

    def terms(self) -> Iterator[tuple[int, Term]]:
        for key, data in self._tables["terms"].scan():
            yield int.from_bytes(key), Term._make(unpack(data))

    def cluster(self, language: str, stem: str) -> dict[int, Term]:
        """The terms that share a stem."""
        data = self._tables["stems"].get(_stem_key(language, stem))
        return {} if data is None else {term: self.term(term) for term in unpack(data)}

    def label(self, term: Term) -> str:
        """What users see for a term: its most widespread word, with a bonus for a noun."""
        ranked = []
        for text, word in term.words.items():
            bonus = _NOUN_BONUS if class_in(self.traits[word]) >= SELDOM_NOUN else 1
            ranked.append((-self.frequency[word] * bonus, len(text), text))
        return min(ranked)[-1]

    # Writing. Changes are seen by reads only after `flush`.

    def word_id(self, key: bytes) -> int | None:
        value = self._tables["words"].get(key)
        return None if value is None else int.from_bytes(value)

    def put_word(self, key: bytes, word: int, traits: int) -> None:
        self._words[key] = number_key(word)
        self.frequency.reserve(word + 1)
        self.term_of.reserve(word + 1)
        self.traits.reserve(word + 1)
        self.traits[word] = traits

    def put_cluster(self, language: str, stem: str, terms: dict[int, Term]) -> None:
        self._stems[_stem_key(language, stem)] = pack(list(terms)) if terms else b""
        for term, record in terms.items():
            self._terms[number_key(term)] = pack(record)

    def delete_term(self, term: int) -> None:
        self._terms[number_key(term)] = b""

    def delete_unused_words(self) -> list[int]:
        frequency, unused = self.frequency, []
        for key, value in self._tables["words"].scan():
            if not frequency[word := int.from_bytes(value)]:
                self._words[key], self.traits[word] = b"", 0
                unused.append(word)
        return unused

    def flush(self) -> None:
        pending = {"words": self._words, "terms": self._terms, "stems": self._stems}
        for name, changes in pending.items():
            self._tables[name].update(changes)
            changes.clear()
