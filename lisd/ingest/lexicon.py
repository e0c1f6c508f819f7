# mypyc: compile
"""Keeping the vocabulary in step with the documents: ids for words, and their grouping in terms."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Final

from lisd.ingest.known_words import KnownWords
from lisd.store import sequences
from lisd.store.columns import FREE_TERMS, FREE_WORDS, Facet
from lisd.store.meta import TERM_LIMIT, UNUSED_WORDS, WORD_LIMIT, Key
from lisd.store.prose import word_traits
from lisd.store.snapshot import Transaction
from lisd.store.vocabulary import Term, Word, word_key
from lisd.text.grouping import Grouping
from lisd.text.languages import is_topical
from lisd.text.languages import stem as stem_of
from lisd.text.words import fold

_MOST_REMEMBERED: Final = 400_000  # spellings
_FEW_UNUSED: Final = 1000


class _Ids:
    """Hands out freed ids first, so that the arrays they index level off."""

    def __init__(self, transaction: Transaction, free: Facet, limit: Key[int], first: int) -> None:
        self._transaction = transaction
        self._facet = free
        self._free = transaction.columns.get(free).copy()
        self._key = limit
        self.limit: int = transaction.meta[limit] or first

    def take(self) -> int:
        if self._free:
            return self._free.pop()
        self.limit += 1
        return self.limit - 1

    def save(self, freed: Iterable[int]) -> None:
        self._free.update(freed)
        stored = self._transaction.columns.edit(self._facet)
        stored.clear()
        stored |= self._free
        self._transaction.meta[self._key] = self.limit


class Lexicon:
    """Notes the words that come and go in a transaction; `settle` then regroups their stems."""

    def __init__(self, transaction: Transaction, grouping: Grouping) -> None:
        self.grouping = grouping
        self._transaction = transaction
        self._vocabulary = transaction.vocabulary
        self._word_ids = _Ids(transaction, FREE_WORDS, WORD_LIMIT, sequences.FIRST_WORD)
        self._term_ids = _Ids(transaction, FREE_TERMS, TERM_LIMIT, 1)
        self._known: dict[str, KnownWords] = transaction.cached("known words", dict)
        self._joining: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        self._restemmed: set[int] = set()
        self._unused: list[int] = []

    def identify(self, language: str, spellings: list[bytes]) -> bytes:
        """The sequence that has these sections."""
        if language not in self._known:
            self._known[language] = KnownWords()
        known, look_up = self._known[language], partial(self._look_up, language)
        return sequences.sequence_of([known.ids(section, look_up) for section in spellings])

    def _look_up(self, language: str, spelling: str) -> int:
        vocabulary = self._vocabulary
        key = word_key(fold(spelling), language, spelling)
        word = vocabulary.word_id(key)
        if word is not None and vocabulary.frequency[word]:
            return word
        stemmed = stem_of(spelling, language) if is_topical(spelling, language) else ""
        if word is None:
            word = self._word_ids.take()
            vocabulary.put_word(key, word, word_traits(spelling, language, stemmed))
        if stemmed:
            self._joining[language, self.grouping.merged(stemmed, language)][spelling] = word
        return word

    def release(self, words: list[int]) -> None:
        """Note words whose last document has gone. They may return before `settle`."""
        self._unused += words

    def regroup(self, words: Iterable[Word]) -> None:
        """Have words stemmed and grouped afresh, since `grouping` has changed."""
        for word in words:
            if self._touch(word.id):
                stem = self.grouping.stem(word.spelling, word.language)
                self._joining[word.language, stem][word.spelling] = word.id
                self._restemmed.add(word.id)

    def _touch(self, word: int) -> bool:
        """Have the word's cluster regrouped, if it is in one."""
        if term := self._vocabulary.term_of[word]:
            self._joining.setdefault(self._vocabulary.term(term)[:2], {})
        return bool(term)

    def settle(self) -> dict[int, list[int]]:
        """Returns the terms that have traded words with another, each with its words now."""
        vocabulary = self._vocabulary
        unused = [word for word in set(self._unused) if not vocabulary.frequency[word]]
        for word in unused:
            self._touch(word)
        traded: set[int] = set()
        dissolved: list[int] = []
        for (language, stem), joining in self._joining.items():
            dissolved += self._regroup_cluster(language, stem, joining, traded)
        for word in unused:
            vocabulary.term_of[word] = 0
        vocabulary.flush()
        self._term_ids.save(dissolved)
        self._word_ids.save(())
        meta = self._transaction.meta
        meta[UNUSED_WORDS] += len(unused)
        if meta[UNUSED_WORDS] > max(_FEW_UNUSED, self._word_ids.limit // 8):
            self.sweep()
        self._transaction.term_frequency.reserve(self._term_ids.limit)
        if unused or sum([known.count for known in self._known.values()]) > _MOST_REMEMBERED:
            self._known.clear()
        self._joining.clear()
        self._restemmed.clear()
        self._unused.clear()
        surviving = traded.difference(dissolved)
        return {term: vocabulary.members(term) if term in surviving else [] for term in traded}

    def _regroup_cluster(
        self, language: str, stem: str, joining: dict[str, int], traded: set[int]
    ) -> list[int]:
        """Returns the terms that are left without words."""
        vocabulary = self._vocabulary
        frequency, term_of = vocabulary.frequency, vocabulary.term_of
        old = vocabulary.cluster(language, stem)
        words: dict[str, int] = {}
        for known in old.values():
            for spelling, word in known.words.items():
                if frequency[word] and word not in self._restemmed:
                    words[spelling] = word
        for spelling, word in joining.items():
            if frequency[word]:
                words[spelling] = word
        new: dict[int, Term] = {}
        for group in self.grouping.split(stem, list(words), language):
            members = {spelling: words[spelling] for spelling in group}
            # A group keeps the term of its most widespread word, so most descriptions stand.
            heirs = [(frequency[w], term_of[w]) for w in members.values() if term_of[w] in old]
            term = max(heirs)[1] if heirs else self._term_ids.take()
            old.pop(term, None)
            new[term] = Term(language, stem, members)
            for word in members.values():
                if term_of[word] not in (0, term):
                    traded.update((term_of[word], term))
                term_of[word] = term
        vocabulary.put_cluster(language, stem, new)
        for term in old:
            vocabulary.delete_term(term)
        return list(old)

    def sweep(self) -> None:
        """Words can only be found by spelling, so unused ones are deleted many at a time."""
        self._word_ids.save(self._vocabulary.delete_unused_words())
        self._vocabulary.flush()
        self._known.clear()
        self._transaction.meta[UNUSED_WORDS] = 0
