# mypyc: compile
"""The postings of the words that match one word of a query. A prefix may have thousands."""

from typing import Final

from lisd.store.chunks import Postings
from lisd.store.phrases import Phrase
from lisd.store.postings import document_set
from lisd.store.sequences import BODY
from lisd.store.snapshot import Snapshot

_MOST_COUNTED: Final = 250
_WORDS_PER_LOOKUP = 150  # so many of a text are read in the time of one lookup
_WORDS_PER_FETCH: Final = 200  # and so many in the time that it takes to fetch the text


def postings_of(snapshot: Snapshot, words: list[int], field: int, whole: bool = False) -> Postings:
    """Only the most widespread words are counted. A document with just others counts one.

    Few documents are then left, so it can be faster to read those than to look the others up.
    `whole` is for one word in quotes, which a piece of another word does not match.
    """
    index, frequency = snapshot.index, snapshot.vocabulary.frequency
    if len(words) <= _MOST_COUNTED:
        return index.postings(words, field, whole)
    spread = frequency.values
    repeated = sorted([int(spread[word]) for word in words if spread[word] > 1], reverse=True)
    floor = repeated[_MOST_COUNTED] if len(repeated) > _MOST_COUNTED else 1
    common = [word for word in words if spread[word] > floor]
    rare = [word for word in words if spread[word] <= floor]
    found = index.postings(common, field)
    left, lengths = snapshot.everything - document_set(found), snapshot.lengths.values
    unread: list[int] = left.to_array().tolist()
    lookups = len(rare) + (len(repeated) - len(common)) * (len(index.chunks()) - 1)
    reading = sum([int(lengths[document]) + _WORDS_PER_FETCH for document in unread])
    if reading < lookups * _WORDS_PER_LOOKUP:
        phrase = Phrase([rare], 0, None if field == BODY else field)
        found.add_once(snapshot.documents.having(phrase, unread))
    else:
        having = document_set(index.postings_of_many(rare, field, frequency))
        found.add_once((left & having).to_array())
    return found
