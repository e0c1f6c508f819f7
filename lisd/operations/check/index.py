"""The full-text index and the facets, against the documents."""

from collections import defaultdict
from collections.abc import Iterator

from pyroaring import BitMap

from lisd.ingest.describing.candidates import count_recurrences
from lisd.ingest.facets import facets
from lisd.query.locate import address
from lisd.store import sequences
from lisd.store.chunks import CHUNK, Changes
from lisd.store.columns import FREE_TERMS, FREE_WORDS, PENDING, Facet, folded
from lisd.store.numbers import numbers_of
from lisd.store.recurrences import Recurrences
from lisd.store.snapshot import Snapshot
from lisd.store.subjects import FILING, SUBJECT


def check_documents(snapshot: Snapshot) -> Iterator[str]:
    entailment = snapshot.facts.entailment()
    places = {entry.document: entry.place for entry in snapshot.files if entry.document is not None}
    expected: dict[Facet, BitMap] = defaultdict(BitMap)
    for document, record in snapshot.documents:
        if places.pop(document, None) != record.place:
            yield f"documents: no file leads to {address(record)}"
        marks = snapshot.marks.get(record.place)
        if not marks.is_empty() and record.marked(marks) != record:
            yield f"tags: {address(record)} does not have those that it was given"
        if snapshot.days[document] != int(record.date.replace("/", "")):
            yield f"documents: {address(record)} has two dates"
        list(snapshot.documents.text(document))  # raises if a piece cannot be decoded
        for facet in facets(record, entailment):
            expected[folded(facet)].add(document)
    for place in places.values():
        yield f"documents: {place.path!r} leads to no document"
    stored = {f: column for f, column in snapshot.columns if f not in (FREE_TERMS, FREE_WORDS)}
    stored = {f: column for f, column in stored.items() if f[0] not in (SUBJECT, FILING)}
    if not stored.pop(PENDING, BitMap()) <= snapshot.everything:
        yield "queue: it holds documents that do not exist"
    for field, value in stored.keys() | expected.keys():
        if stored.get((field, value)) != expected.get((field, value)):
            yield f"facets: the column {field}:{value} has the wrong documents"


def check_words(snapshot: Snapshot) -> Iterator[str]:
    vocabulary, everything = snapshot.vocabulary, snapshot.everything
    frequency = numbers_of([0] * len(vocabulary.frequency))
    chunks = -(-snapshot.id_limit // CHUNK)
    for chunk in range(chunks):
        expected = Changes()
        for document in everything & BitMap(range(chunk * CHUNK, (chunk + 1) * CHUNK)):
            words = snapshot.documents.sequence(document)
            expected.add(document, words, frequency)
            if snapshot.lengths[document] != sequences.length(words):
                yield f"index: {address(snapshot.documents[document])} has the wrong length"
        if snapshot.index.differs(chunk, expected):
            yield f"index: the postings of chunk {chunk} are not those of its documents"
    if snapshot.index.has_chunks_from(chunks):
        yield "index: there are postings of documents that do not exist"
    if frequency.values != vocabulary.frequency.values:
        yield "index: the counts of words are wrong"
    in_use = BitMap(word for word, count in enumerate(frequency.values) if count)
    if sorted(word.id for word in vocabulary.starting()) != list(in_use):
        yield "words: the vocabulary is not that of the documents"
    if in_use & snapshot.columns.get(FREE_WORDS):
        yield "words: an id in use is marked as free"


def check_terms(snapshot: Snapshot) -> Iterator[str]:
    vocabulary, free = snapshot.vocabulary, snapshot.columns.get(FREE_TERMS)
    term_of = numbers_of([0] * len(vocabulary.term_of))
    for term, record in vocabulary.terms():
        if term in free or term not in vocabulary.cluster(record.language, record.stem):
            yield f"terms: {vocabulary.label(record)} cannot be found by its stem"
        for word in record.words.values():
            term_of[word] = term
    if term_of.values != vocabulary.term_of.values:
        yield "terms: some words are not in the terms that list them"
    frequency, recurrences = numbers_of([0] * len(snapshot.term_frequency)), Recurrences()
    for document in snapshot.everything:
        sequence = snapshot.documents.sequence(document)
        sequences.shift_frequencies(sequence, term_of, frequency, 1, 0)
        count_recurrences(snapshot.prose.get(document, sequence), recurrences, 1)
    if frequency.values != snapshot.term_frequency.values:
        yield "terms: their counts are wrong"
    if snapshot.recurrences.differs(recurrences):
        yield "terms: the counts of phrases and lines are wrong"
