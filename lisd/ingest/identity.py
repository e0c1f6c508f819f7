"""Tags follow their document through edits, moves and absences. Marks are never deleted here."""

import os

from librt.vecs import vec
from mypy_extensions import i64

from lisd.ingest.scan import root_of
from lisd.ingest.writer import Writer
from lisd.store import sequences
from lisd.store.documents import Entry
from lisd.store.journal import Marks, Place
from lisd.tags import distinct

_LIKENESS = 0.5  # the share of words that a moved and edited file must have kept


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
        writer.record(marks._replace(was=was))
    return marks


def bequeath(writer: Writer, entry: Entry) -> None:
    """Pass a departing document's marks to a copy that came first, as in a move between disks."""
    transaction = writer.transaction
    marks = transaction.marks.get(entry.place)
    if marks.is_empty() or entry.document is None:
        return
    body = sequences.sections(sequences.unpack(transaction.documents.sequence(entry.document)))[0]
    words = [word for word in body if word >= sequences.FIRST_WORD]
    if not words:
        return
    having, rarest = min((transaction.vocabulary.frequency[word], word) for word in words)
    if having == 1:
        return
    writer.settle()
    for document in transaction.index.documents([rarest]):
        place = transaction.documents[document].place
        if place.digest == entry.digest and transaction.marks.get(place).is_empty():
            copy = transaction.files.get(place.path, place.part)
            if copy and (entry.part or copy.stamp[2] == entry.stamp[2]):  # `mv` keeps the time
                writer.record(marks._replace(place=place))
                return


def resembles(old_sequence: bytes, words: vec[i64]) -> bool:
    """Inodes and names get reused, so a changed file must also read like its supposed origin."""
    old, new = (set(sequences.sections(w)[0]) for w in (sequences.unpack(old_sequence), words))
    return len(old & new) > _LIKENESS * max(len(old), len(new))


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
