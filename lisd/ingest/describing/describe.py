# mypyc: compile
"""Descriptions: which attributes stand for a document in the lattice, and when they are redone."""

import time
from collections.abc import Iterable
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from lisd.ingest.describing.hidden import terms_meant
from lisd.ingest.describing.keyterms import Chooser
from lisd.model.values import Outline
from lisd.store.columns import PENDING, TAGGED
from lisd.store.key_phrases import NewPhrases
from lisd.store.key_terms import KeyTerms
from lisd.store.lattice import MAX_ATTRIBUTES
from lisd.store.meta import KEY_TERMS, TURNOVER
from lisd.store.prose import Prose, word_traits
from lisd.store.snapshot import Snapshot, Transaction
from lisd.text.prose import Flags
from lisd.text.words import analyse

SMALL_COLLECTION: Final = 200
_LEADING_TAGS: Final = 6  # these outrank the key terms; any others follow them


class Describer:
    """A phrase that no document is about yet gets its attribute from `new_phrases`."""

    def __init__(self, snapshot: Snapshot, new_phrases: NewPhrases | None = None) -> None:
        self._snapshot = snapshot
        new_phrases = new_phrases or snapshot.key_terms.new_phrases
        self._chooser = Chooser(snapshot, snapshot.meta[KEY_TERMS], new_phrases)
        self._tagged = snapshot.columns.get(TAGGED)
        self._entailment = snapshot.facts.entailment()
        self._ranks: dict[str, tuple[int, int]] = {}

    def key_terms(self, document: int) -> KeyTerms:
        return self._chooser.key_terms(self._snapshot.prose_of(document))

    def key_terms_of_text(
        self, text: str, title: str, outline: Outline, language: str
    ) -> list[int]:
        """For a text outside the library, as attributes. Words that it lacks are passed over."""
        flags, title_flags = Flags(text, outline.not_prose, outline.headings), Flags.of_title(title)
        spellings = (analyse(title, title_flags)[0] + analyse(text, flags)[0]).split()
        prose = Prose(language, title_flags.packed(), flags.packed())
        del spellings[len(prose.flags) :]
        traits = {word: int(word_traits(word, language)) for word in set(spellings)}
        terms = {
            word: max(terms_meant(self._snapshot, word, language), default=0) for word in traits
        }
        prose.words = vec[i64]([0] * len(spellings))
        prose.terms = vec[i64]([terms[word] for word in spellings])
        prose.traits = vec[i64]([traits[word] for word in spellings])
        return self._chooser.key_terms(prose).own()

    def tags_of(self, document: int) -> list[str]:
        """The user's tags, the most used first: so a tag comes before any that entails it."""
        if document not in self._tagged:
            return []
        tags = self._entailment.closure(self._snapshot.documents[document].user_tags)
        return sorted(tags, key=self._rank)

    def _rank(self, tag: str) -> tuple[int, int]:
        if tag not in self._ranks:
            having = self._snapshot.columns.get(("tag", tag))
            self._ranks[tag] = -len(having), len(self._entailment.closure([tag]))
        return self._ranks[tag]


def describe(transaction: Transaction, documents: Iterable[int], deadline: float) -> None:
    """Take documents off the queue and update the lattice, until the deadline."""
    describer, lattice = Describer(transaction), transaction.lattice_writer
    pending = transaction.columns.edit(PENDING)
    for document in documents:
        terms = describer.key_terms(document)
        transaction.key_terms.put(document, terms)
        description = terms.own()
        if tags := describer.tags_of(document)[:MAX_ATTRIBUTES]:
            ids = [transaction.tag_attributes.register(tag) for tag in tags]
            description = ids[:_LEADING_TAGS] + description + ids[_LEADING_TAGS:]
            del description[MAX_ATTRIBUTES:]
        if not description or sorted(description) != list(lattice.description(document)):
            lattice.insert(document, description)
        pending.discard(document)
        if time.monotonic() > deadline:
            return


def note_turnover(transaction: Transaction, arrivals_and_departures: int) -> None:
    """Queue everything once the collection has doubled, halved or half turned over."""
    everything, pending = transaction.everything, transaction.columns.edit(PENDING)
    count = len(everything)
    count_then, turnover = transaction.meta[TURNOVER]
    turnover += arrivals_and_departures
    if count < SMALL_COLLECTION or turnover >= count_then or 2 * count <= count_then:
        pending |= everything
    if len(pending) == count:
        count_then, turnover = count, 0
    transaction.meta[TURNOVER] = (count_then, turnover)
