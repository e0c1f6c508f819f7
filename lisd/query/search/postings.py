# mypyc: compile
"""The postings of the words that match one word of a query. A prefix may have thousands."""

from typing import Final

from lisd.store.chunks import Postings
from lisd.store.phrases import Phrase
from lisd.store.postings import document_set
from lisd.store.sequences import BODY
from lisd.store.snapshot import Snapshot

_MOST_COUNTED: Final = 250
_WORDS_PER_LOOKUP = 40  # so many of a text are read in the time of one lookup


def postings_of(snapshot: Snapshot, words: list[int], field: int, whole: bool = False) -> Postings:
    """Only the most widespread words are counted. A document with just others counts one.

    Few documents are then left, so it can be faster to read those than to look the others up.
    `whole` is for one word in quotes, which a piece of another word does not match.
    """
    index, frequency = snapshot.index, snapshot.vocabulary.frequency
    if len(words) <= _MOST_COUNTED:
        return index.postings(words, field, whole)
    spread = frequency.values
    floor = sorted([int(spread[word]) for word in words], reverse=True)[_MOST_COUNTED]
    found = index.postings([word for word in words if spread[word] > floor], field)
    rare = [word for word in words if spread[word] <= floor]
    left, lengths = snapshot.everything - document_set(found), snapshot.lengths
    chunks = len(index.chunks())
    lookups = sum([chunks if spread[word] > 1 else 1 for word in rare])
    if sum([lengths[document] for document in left]) < lookups * _WORDS_PER_LOOKUP:
        phrase = Phrase([rare], 0, None if field == BODY else field)
        found.add_once(snapshot.documents.having(phrase, left))
    else:
        found.add_once(left & document_set(index.postings_of_many(rare, field, frequency)))
    return found
