# mypyc: compile
"""The few documents that may be copies of one: those that it meets in a deep concept."""

from typing import Final

from pyroaring import BitMap

from lisd.query.lattice import StoredLattice
from lisd.store.attributes import is_tag
from lisd.store.lattice import Intent
from lisd.store.shingles import rarest_shared_words
from lisd.store.snapshot import Snapshot

_DEEP: Final = 0.55  # of its key terms; on Reuters, 0.5 finds 3 pairs in 500 more, far more slowly
_CROWD: Final = 40  # no document is compared with more others, or look-alikes would take forever
_RARE_WORDS: Final = 4


class Lookalikes:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._lattice = StoredLattice(snapshot)
        self._having: dict[int, BitMap] = {}  # by word

    def of(self, document: int, known: BitMap) -> BitMap:
        """Other than the `known` ones, of which the document is one."""
        found = self._in_deep_concepts(document)
        return self._with_rare_words(document, known) if found is None else found - known

    def _in_deep_concepts(self, document: int) -> BitMap | None:
        """None if its description does not set it apart from a crowd, or it has none yet."""
        own = tuple(self._snapshot.lattice.description(document))
        least = _DEEP * _depth(own)
        if not least:
            return None
        found, intents, seen = BitMap(), [own], {own}
        while intents:
            intent = intents.pop()
            covers = self._lattice.upper_covers(intent)
            deep = [cover for cover in covers if len(cover) >= least and _depth(cover) >= least]
            if not deep:  # else their extents include this one's
                found |= self._extent(intent)
                if len(found) > _CROWD:
                    return None
            for cover in deep:
                if cover not in seen:
                    seen.add(cover)
                    intents.append(cover)
        return found

    def _extent(self, intent: Intent) -> BitMap:
        """Of a concept, so never empty. Later attributes are newer and rarer: they go first."""
        extent = self._lattice.extent(intent[-1])
        for attribute in reversed(intent[:-1]):
            if len(extent) == 1:
                break
            extent = extent & self._lattice.extent(attribute)
        return extent

    def _with_rare_words(self, document: int, known: BitMap) -> BitMap:
        """In a crowd of invoices, a copy is the one with the same number."""
        snapshot, found = self._snapshot, BitMap()
        sequence = snapshot.documents.sequence(document)
        for word in rarest_shared_words(sequence, snapshot.vocabulary.frequency, _RARE_WORDS):
            if word not in self._having:
                self._having[word] = snapshot.index.documents([word])
            found |= (self._having[word] - known - found)[: _CROWD - len(found)]
            if len(found) == _CROWD:
                break
        return found


def _depth(intent: Intent) -> int:
    """Tags do not count: a copy need not have its original's."""
    return len([attribute for attribute in intent if not is_tag(attribute)])
