"""What suggesting reads from the store, remembered until the store changes."""

from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import NamedTuple, TypeVar

from pyroaring import BitMap

from lisd.model.values import (
    FORMAT_FIELDS,
    NAMES,
    NUMBERS,
    WORD_FIELDS,
    FieldValue,
    kind_of,
    text_of,
)
from lisd.query.language.syntax import Value
from lisd.query.search.evaluate import Evaluator
from lisd.store.chunks import Postings
from lisd.store.postings import document_set
from lisd.store.snapshot import Snapshot
from lisd.store.vocabulary import word_key
from lisd.suggest.profiles import Profile, stored_profile
from lisd.text.languages import is_topical
from lisd.text.words import fold, words

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")

MOST_OF_A_FIELD = 12  # values that are looked at; a note may have hundreds of tags or links
_MOST_REMEMBERED = 8192  # of each sort, which bounds memory while a backlog is judged


class Shareable(NamedTuple):
    """A field's value."""

    condition: Value
    text: str


def spread(documents: BitMap, most: int) -> list[int]:
    """Evenly, from the first to the last."""
    count = min(most, len(documents))
    return [documents[len(documents) * number // count] for number in range(count)]


def _remembered(read: Callable[["Corpus", Key], T]) -> Callable[["Corpus", Key], T]:
    @wraps(read)
    def recall(corpus: "Corpus", key: Key) -> T:
        known: dict[Key, T] = corpus.snapshot.cached(read, dict)
        value = known.get(key)
        if value is None:
            if len(known) >= _MOST_REMEMBERED:
                known.clear()
            value = known[key] = read(corpus, key)
        return value

    return recall


class Corpus:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.evaluator = Evaluator(snapshot)
        self.size = len(snapshot.everything)
        self.frequency = snapshot.term_frequency

    @_remembered
    def postings(self, term: int) -> Postings:
        return self.snapshot.index.postings(self.snapshot.vocabulary.members(term))

    @_remembered
    def having(self, term: int) -> BitMap:
        return document_set(self.postings(term))

    def tagged(self, tag: str) -> tuple[Value, BitMap]:
        """A tag's condition, and the documents that the user gave it. Automatic ones are out."""
        columns = self.snapshot.columns
        spelling, documents = columns.column(("tag", tag))
        return Value("tag", spelling), documents - columns.get(("automatic tag", tag))

    @_remembered
    def values(self, document: int) -> dict[str, dict[str, Shareable]]:
        return self.shareable(self.snapshot.documents[document].values)

    def shareable(self, values: Iterable[FieldValue]) -> dict[str, dict[str, Shareable]]:
        """By field and then by folded text, the values that it means something to share.

        Dates, summaries and what is measured in a file, such as its size, are equal only by chance.
        """
        found: dict[str, dict[str, Shareable]] = {}
        for value in values:
            name, kind = value.name, kind_of(value.name, value.value)
            is_name = kind == NAMES or name in WORD_FIELDS
            if is_name or (kind == NUMBERS and name not in FORMAT_FIELDS):
                own = found.setdefault(name, {})
                if len(own) < MOST_OF_A_FIELD and (
                    condition := self.evaluator.fields.condition(value)
                ):
                    text = text_of(value.value) if is_name else condition.value
                    own[text.casefold()] = Shareable(condition, text)
        return {name: own for name, own in found.items() if own}

    def profiles(self, documents: BitMap) -> list[Profile]:
        known: dict[int, Profile] = self.snapshot.cached("profiles", dict)
        found = {document: known.get(document) for document in documents}
        missing = [document for document, profile in found.items() if profile is None]
        if len(known) >= _MOST_REMEMBERED:
            known.clear()
        term_of, sequences = self.snapshot.vocabulary.term_of, self.snapshot.documents.sequences
        for document, sequence in zip(missing, sequences(missing), strict=True):
            found[document] = known[document] = stored_profile(sequence, term_of, False)
        return list(filter(None, found.values()))

    def term(self, spelling: str, language: str) -> int:
        """The word's own term, else one that a query for it finds, else zero."""
        vocabulary = self.snapshot.vocabulary
        word = vocabulary.word_id(word_key(fold(spelling), language, spelling))
        if word is not None and vocabulary.term_of[word]:
            return vocabulary.term_of[word]
        found = self.evaluator.terms.of(spelling)
        return max(
            found, key=lambda t: (found[t].language == language, self.frequency[t]), default=0
        )

    def name(self, label: str, language: str) -> list[int]:
        """The terms that spell the last level of a label, if the library has them all."""
        return self._name((label, language))

    @_remembered
    def _name(self, spoken: tuple[str, str]) -> list[int]:
        label, language = spoken
        spellings = [word for word in words(label.rpartition("/")[2]) if is_topical(word, language)]
        terms = [self.term(spelling, language) for spelling in spellings]
        return terms if all(terms) else []
