# mypyc: compile
"""Descriptions: which attributes stand for a document in the lattice, and when they are redone."""

import time
from collections.abc import Iterable
from typing import Final

from lisd.ingest.keyterms import key_terms
from lisd.store.attributes import term_attribute
from lisd.store.columns import PENDING, TAGGED
from lisd.store.lattice import MAX_ATTRIBUTES
from lisd.store.meta import KEY_TERMS, TURNOVER
from lisd.store.sequences import Tally, count_terms
from lisd.store.snapshot import Snapshot, Transaction

SMALL_COLLECTION: Final = 200
_LEADING_TAGS: Final = 6  # these outrank the key terms; any others follow them


class Describer:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._most: int = snapshot.meta[KEY_TERMS]
        self._count = len(snapshot.everything)
        self._tagged = snapshot.columns.get(TAGGED)
        self._term_of = snapshot.vocabulary.term_of
        self._frequency = snapshot.term_frequency
        self._entailment = snapshot.facts.entailment()

    def key_terms(self, terms: Tally) -> list[int]:
        """As attributes, the weightiest first."""
        chosen = key_terms(terms, self._frequency, self._count, self._most)
        return [term_attribute(term) for term in chosen]

    def key_terms_of(self, document: int) -> list[int]:
        sequence = self._snapshot.documents.sequence(document)
        return self.key_terms(count_terms(sequence, self._term_of))

    def tags_of(self, document: int) -> list[str]:
        """The user's tags, the most used first: so a tag comes before any that entails it."""
        if document not in self._tagged:
            return []
        columns, closure = self._snapshot.columns, self._entailment.closure
        tags = closure(self._snapshot.documents[document].user_tags)
        return sorted(tags, key=lambda t: (-len(columns.get(("tag", t))), len(closure([t]))))


def describe(transaction: Transaction, documents: Iterable[int], deadline: float) -> None:
    """Take documents off the queue and update the lattice, until the deadline."""
    describer, lattice = Describer(transaction), transaction.lattice_writer
    pending = transaction.columns.edit(PENDING)
    for document in documents:
        description = describer.key_terms_of(document)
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
