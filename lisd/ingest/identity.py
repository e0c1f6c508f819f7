"""Tags follow their document through edits, moves and absences. Marks are never deleted here."""

import heapq
import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from lisd.ingest.scan import root_of
from lisd.ingest.writer import Writer
from lisd.model.tags import distinct
from lisd.store import sequences
from lisd.store.documents import Entry
from lisd.store.journal import Marks, Place
from lisd.store.snapshot import Transaction

# The share of its words that a moved and edited file must have kept. The same inode or name is
# a hint, but no proof: both get reused.
_LIKENESS = 0.8
_HINTED_LIKENESS = 0.5
_TELLING_WORDS = 30
_CANDIDATES = 10
_BACKUP_NAME = rb"(?i)\.(bak|backup|old|orig|save)(\.|$)"


def inherit(writer: Writer, place: Place, origin: Place | None, displaced: bool) -> Marks:
    """The marks of a document that is arriving at a place, which take their new place too.

    They are those of its path, whatever content was there, and those of its origin. If there are
    neither, they are those of the same content under a path that has vanished.
    """
    table = writer.transaction.marks
    if not table:
        return Marks(place)
    sources = [m for m in table.at(place.path, place.part) if not displaced or m.place == place]
    if origin and not (moved := table.get(origin)).is_empty():
        sources.append(moved)
    if not sources:
        sources = [m for m in table.of_content(place.digest) if _has_vanished(writer, m.place)][:1]
    marks = _merged(place, sources)
    if marks.was:
        # An absent drive will come back, and its files must then find their marks.
        roots = writer.transaction.facts.folders
        was = tuple(old for old in marks.was if _is_mounted(root_of(old.path, roots)))
        if re.search(_BACKUP_NAME, os.path.basename(place.path)):
            was = tuple(old for old in was if old.path == place.path)  # a new version will follow
        writer.record(marks._replace(was=was))
    return marks


def bequeath(writer: Writer, entry: Entry) -> None:
    """Pass a departing document's marks to a copy that came first, as in a move between disks."""
    transaction = writer.transaction
    marks = transaction.marks.get(entry.place)
    if marks.is_empty() or entry.document is None:
        return
    words = _stored_words(transaction, entry.document)
    for document in transaction.index.documents(_rarest(transaction, words)[:1]):
        if document in transaction.everything and document != entry.document:
            record = transaction.documents[document]
            place = record.place
            if place.digest == entry.digest and transaction.marks.get(place).is_empty():
                copy = transaction.files.get(place.path, place.part)
                # `mv` keeps a file's time, but a mail client may write the message anew.
                if copy and (record.type == "mail" or copy.stamp[2] == entry.stamp[2]):
                    writer.record(marks._replace(place=place))
                    return


class Departures:
    """The files that a scan found missing. A new file may be one of them, moved and edited."""

    def __init__(self, gone: Sequence[Entry] = ()) -> None:
        self._gone = gone
        self._by_word: dict[int, list[Entry]] | None = None

    def origin(self, transaction: Transaction, arrival: Entry, sequence: bytes) -> Entry | None:
        """The marked one that reads most like the arrival, if it does so enough."""
        if not (self._gone and transaction.marks):
            return None
        by_word = self._by_word = (
            self._index(transaction) if self._by_word is None else self._by_word
        )
        words = sequences.body_words(sequence)
        votes = Counter(entry for word in words for entry in by_word.get(word, ()))
        found = []
        for entry, _ in votes.most_common(_CANDIDATES):
            if entry.document is not None and transaction.files.get(entry.path) == entry:
                old = _stored_words(transaction, entry.document)
                likeness = len(old & words) / max(len(old), len(words))
                same_name = os.path.basename(entry.path) == os.path.basename(arrival.path)
                hinted = same_name or entry.stamp[0] == arrival.stamp[0]
                if likeness > (_HINTED_LIKENESS if hinted else _LIKENESS):
                    found.append((hinted, likeness, entry))
        return max(found)[2] if found else None

    def _index(self, transaction: Transaction) -> dict[int, list[Entry]]:
        by_word = defaultdict(list)
        for entry in self._gone:
            marked = not transaction.marks.get(entry.place).is_empty()
            if marked and entry.document is not None and transaction.files.get(entry.path) == entry:
                for word in _rarest(transaction, _stored_words(transaction, entry.document)):
                    by_word[word].append(entry)
        return by_word


def _stored_words(transaction: Transaction, document: int) -> set[int]:
    return sequences.body_words(transaction.documents.sequence(document))


def _rarest(transaction: Transaction, words: set[int]) -> list[int]:
    frequency = transaction.vocabulary.frequency
    return heapq.nsmallest(_TELLING_WORDS, words, key=frequency.__getitem__)


def _merged(place: Place, sources: list[Marks]) -> Marks:
    return Marks(
        place,
        distinct(tag for marks in sources for tag in marks.tags),
        distinct(tag for marks in sources for tag in marks.automatic),
        distinct(tag for marks in sources for tag in marks.rejected),
        tuple(marks.place for marks in sources if marks.place != place),
    )


def _has_vanished(writer: Writer, place: Place) -> bool:
    transaction = writer.transaction
    if not os.path.lexists(place.path) or not root_of(place.path, transaction.facts.folders):
        return True
    return bool(place.part) and transaction.files.get(place.path, place.part) is None


def _is_mounted(root: bytes | None) -> bool:
    if root is None:
        return False
    try:
        with os.scandir(root) as entries:
            return any(entries)
    except OSError:
        return False
