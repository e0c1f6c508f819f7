"""Changes to documents, each keeping every table in step with the others."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from typing import TypeVar

from lisd.ingest.describing.candidates import count_recurrences
from lisd.ingest.describing.describe import note_turnover
from lisd.ingest.describing.hidden import HIDDEN_TOPIC, documents_concerned
from lisd.ingest.describing.keyterms import ESTABLISHED
from lisd.ingest.extracting.analysis import Analysis, field_spellings, title_spellings
from lisd.ingest.facets import facets
from lisd.ingest.lexicon import Lexicon
from lisd.ingest.subjects.filing import follow
from lisd.ingest.subjects.naming import renew_names
from lisd.model.marks import Marks
from lisd.model.settings import Settings, load_settings
from lisd.store import sequences
from lisd.store.attributes import term_attribute
from lisd.store.columns import PENDING, Facet
from lisd.store.documents import Document
from lisd.store.events import RULE, Event, Fact
from lisd.store.locks import writer_waits
from lisd.store.meta import JOURNAL, KEY_TERMS, STEM_REPAIR
from lisd.store.snapshot import Transaction
from lisd.store.store import Store
from lisd.store.texts import PackedText
from lisd.store.vocabulary import Word
from lisd.text import grouping

T = TypeVar("T")

WORK_SECONDS = 0.5  # leaves time to flush and commit within a second, as other writers wait
SLICE_SECONDS = 0.1  # of work, between looks for a waiting writer


def write(store: Store, work: Callable[["Writer"], T]) -> T:
    """Run `work` in one transaction. It may be run again, so it must change nothing else."""
    settings = load_settings(store.folder)

    def attempt(transaction: Transaction) -> T:
        writer = Writer(transaction, settings)
        result = work(writer)
        writer.settle()
        return result

    return store.write(attempt)


def write_each(store: Store, steps: Sequence[Callable[["Writer"], T]]) -> list[T]:
    """Run steps in order, in as many short transactions as they need.

    Each commit rewrites much of what the last one wrote. So one goes on for twice the usual time
    unless another writer waits, which then waits no longer than if it had come at the start.
    """
    results: list[T] = []

    def work(writer: Writer) -> list[T]:
        done, due = [], writer.deadline
        for index in range(len(results), len(steps)):
            done.append(steps[index](writer))
            if (now := time.monotonic()) > due:
                if now > writer.deadline + WORK_SECONDS or writer_waits(store.folder):
                    break
                due = now + SLICE_SECONDS
        return done

    while len(results) < len(steps):
        results += write(store, work)
    return results


def record_all(store: Store, events: Iterable[Event]) -> None:
    write_each(store, [partial(Writer.record, event=event) for event in events])


def catch_up(store: Store) -> None:
    """Apply the journal's tail and changed settings, if there are any."""
    settings = load_settings(store.folder)
    with store.read() as snapshot:
        applied = [snapshot.meta[JOURNAL], snapshot.meta[KEY_TERMS], snapshot.meta[STEM_REPAIR]]
    if applied != [store.journal.extent()[1], settings.key_terms, settings.stem_repair]:
        write(store, lambda writer: None)


class Writer:
    def __init__(self, transaction: Transaction, settings: Settings) -> None:
        self.transaction = transaction
        self.entailment = transaction.facts.entailment()
        self.deadline = time.monotonic() + WORK_SECONDS
        self._added: dict[int, bytes] = {}  # sequences not yet counted into their terms
        self._removed: list[int] = []  # documents not yet taken out of their subjects
        self._turnover = 0
        self._unsettled = False
        self.has_caught_up = bool(transaction.unapplied)  # with the journal or the settings
        self._adopt(settings)
        for event in transaction.unapplied:
            self._apply(event)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.transaction, self.transaction.grouping())

    def add(self, record: Document, analysis: Analysis, text: PackedText) -> int:
        transaction = self.transaction
        everything, limit = transaction.everything, transaction.id_limit
        document = limit if len(everything) == limit else everything.flip(0, limit).min()
        transaction.documents.put_text(document, text)
        self._put_record(document, record, [], facets(record, self.entailment))
        transaction.quantities.refile(document, (), record.values)
        transaction.prose.put(
            document, analysis.language, analysis.title_flags, analysis.body_flags
        )
        self._add_words(document, self.lexicon.identify(analysis.language, analysis.spellings))
        transaction.columns.edit(PENDING).add(document)
        self._turnover += 1
        return document

    def remove(self, document: int) -> None:
        transaction = self.transaction
        self._remove_words(document)
        record = transaction.documents[document]
        transaction.quantities.refile(document, record.values, ())
        for facet in (PENDING, *facets(record, self.entailment)):
            transaction.columns.edit(facet).discard(document)
        self._undescribe(document)
        transaction.prose.delete(document)
        transaction.documents.delete(document)
        self._removed.append(document)
        self._turnover += 1

    def update(self, document: int, record: Document) -> None:
        """Change what is known of a document, other than its text."""
        old = self.transaction.documents[document]
        if old != record:
            self._put_record(
                document, record, facets(old, self.entailment), facets(record, self.entailment)
            )
            self.transaction.quantities.refile(document, old.values, record.values)
        if old.title != record.title:
            self._replace_section(document, sequences.TITLE, record.title)
        if old.author != record.author:
            self._replace_section(document, sequences.AUTHOR, record.author)
        if old.user_tags != record.user_tags or old.title != record.title:
            self.transaction.columns.edit(PENDING).add(document)

    def rename(self, document: int, name: str) -> None:
        """The name is no part of the description."""
        self._replace_section(document, sequences.NAME, name)

    def drop_unused_words(self) -> None:
        """Afterwards no table holds a word or a tag that only removed documents had."""
        self.settle()
        self.lexicon.sweep()
        renew_names(self.transaction)
        columns, lattice = self.transaction.columns, self.transaction.lattice_writer
        self.transaction.tag_attributes.drop(
            lambda tag, attribute: not (columns.get(("tag", tag)) or lattice.column(attribute))
        )

    def record(self, event: Event) -> None:
        """Apply something that the user said, and keep it in the journal."""
        self.transaction.events.append(event)
        self._apply(event)

    def settle(self) -> None:
        """Write the waiting postings, and bring terms, frequencies and the queue up to date."""
        if not self._unsettled:
            return
        transaction = self.transaction
        transaction.index.flush(transaction.id_limit)
        traded = self.lexicon.settle()
        if self._turnover:
            note_turnover(transaction, self._turnover)
        established = [term for added in self._added.items() for term in self._count(*added, 1)]
        pending = transaction.columns.edit(PENDING)
        if len(pending) < len(transaction.everything):
            for term in established:  # a new subject, which its first documents may be about
                pending |= transaction.index.documents(transaction.vocabulary.members(term))
        for term, words in traded.items():
            having = transaction.index.documents(words)
            transaction.term_frequency[term] = len(having)
            # These descriptions may now name a term that the document lacks, so they cannot wait.
            for document in transaction.about(term_attribute(term)) - having:
                self._undescribe(document)
                pending.add(document)
            pending |= having
        follow(transaction, self._removed, self._added)
        self._added, self._removed, self._turnover, self._unsettled = {}, [], 0, False

    def _put_record(
        self, document: int, record: Document, old: list[Facet], new: list[Facet]
    ) -> None:
        transaction = self.transaction
        transaction.documents.put(document, record)
        self._refile(document, old, new)
        transaction.days.reserve(document + 1)
        transaction.days[document] = int(record.date.replace("/", ""))

    def _refile(self, document: int, old: list[Facet], new: list[Facet]) -> None:
        edit = self.transaction.columns.edit
        for facet in old:
            edit(facet).discard(document)
        for facet in new:
            edit(facet).add(document)

    def _replace_section(self, document: int, section: int, text: str) -> None:
        transaction = self.transaction
        old = transaction.documents.sequence(document)
        self._remove_words(document)
        if section == sequences.TITLE:  # the description may name a word that has now gone
            self._undescribe(document)
            transaction.prose.put_title(document, title_spellings(text)[1])
        spellings = [field_spellings(text).encode()]
        words = self.lexicon.identify(transaction.documents[document].language, spellings)
        self._add_words(document, sequences.with_section(old, section, words))

    def _add_words(self, document: int, sequence: bytes) -> None:
        transaction = self.transaction
        self._added[document] = sequence
        transaction.documents.put_sequence(document, sequence)
        transaction.index.changes.add(document, sequence, transaction.vocabulary.frequency)
        transaction.lengths.reserve(document + 1)
        transaction.lengths[document] = sequences.length(sequence)
        self._unsettled = True

    def _remove_words(self, document: int) -> None:
        if document in self._added:
            self.settle()
        transaction = self.transaction
        sequence = transaction.documents.sequence(document)
        frequency = transaction.vocabulary.frequency
        self.lexicon.release(transaction.index.changes.remove(document, sequence, frequency))
        self._count(document, sequence, -1)
        transaction.lengths[document] = 0
        self._unsettled = True

    def _count(self, document: int, sequence: bytes, step: int) -> list[int]:
        """Count it in or out of the statistics. Returns the terms that become established."""
        transaction = self.transaction
        count_recurrences(transaction.prose.get(document, sequence), transaction.recurrences, step)
        term_of, frequency = transaction.vocabulary.term_of, transaction.term_frequency
        return sequences.shift_frequencies(sequence, term_of, frequency, step, ESTABLISHED)

    def _undescribe(self, document: int) -> None:
        self.transaction.key_terms.remove(document)
        self.transaction.lattice_writer.remove(document)

    def _adopt(self, settings: Settings) -> None:
        """The store notes the settings that shape it, so readers need no settings file."""
        meta = self.transaction.meta
        if meta[KEY_TERMS] != settings.key_terms:
            self.has_caught_up = True
            meta[KEY_TERMS] = settings.key_terms
            self.transaction.columns.edit(PENDING).update(self.transaction.everything)
        if meta[STEM_REPAIR] != settings.stem_repair:
            self.has_caught_up = True
            meta[STEM_REPAIR] = settings.stem_repair
            self._regroup(lambda word: True)

    def _regroup(self, concerns: Callable[[Word], bool]) -> None:
        self.settle()
        self.lexicon.grouping = self.transaction.grouping()
        self.lexicon.regroup(filter(concerns, self.transaction.vocabulary.starting()))
        self._unsettled = True
        self.settle()

    def _apply(self, event: Event) -> None:
        if isinstance(event, Marks):
            self._apply_marks(event)
        elif event.statement[0] in grouping.KINDS:
            self._apply_grouping(event)
        else:
            self.transaction.facts.apply(event)
            if event.statement[0] == RULE:
                self._apply_rule(event)
            elif event.statement[0] == HIDDEN_TOPIC:
                self.settle()
                concerned = documents_concerned(self.transaction, event.statement[1])
                self.transaction.columns.edit(PENDING).update(concerned)

    def _apply_marks(self, marks: Marks) -> None:
        self.transaction.marks.apply(marks)
        entry = self.transaction.files.get(marks.place.path, marks.place.part)
        if entry is None or entry.document is None:
            return
        if marks.is_live and entry.digest == marks.place.digest:
            record = self.transaction.documents[entry.document]
            self.update(entry.document, record.marked(marks))

    def _apply_grouping(self, fact: Fact) -> None:
        self.settle()  # words that are waiting were stemmed the old way
        before = self.transaction.grouping()
        self.transaction.facts.apply(fact)
        kind, *named = fact.statement
        if kind == grouping.COLLOCATES:
            self._regroup(lambda word: True)
        else:
            stems = cache(lambda language: {before.stem(word, language) for word in named})
            self._regroup(lambda w: before.stem(w.spelling, w.language) in stems(w.language))

    def _apply_rule(self, rule: Fact) -> None:
        transaction = self.transaction
        old, self.entailment = self.entailment, transaction.facts.entailment()
        affected = transaction.columns.get(("tag", rule.statement[1])).copy()
        for document in affected:
            record = transaction.documents[document]
            self._refile(document, facets(record, old), facets(record, self.entailment))
        transaction.columns.edit(PENDING).update(affected)
