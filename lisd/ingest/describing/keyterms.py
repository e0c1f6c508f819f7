# mypyc: compile
"""Choosing a document's key terms among its candidates, by the collection's own statistics."""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from lisd.ingest.describing.candidates import Candidates, candidates_of
from lisd.ingest.describing.hidden import Hidden
from lisd.ingest.describing.stretches import LONG_TEXT, phrase_key
from lisd.model.best import best
from lisd.store.attributes import term_attribute
from lisd.store.key_phrases import NewPhrases, pack_units
from lisd.store.key_terms import KeyTerms, key_terms_from
from lisd.store.prose import Prose, stem_in
from lisd.store.snapshot import Snapshot
from lisd.text.prose import JOINED

ESTABLISHED: Final = 3  # a term in fewer documents leads nowhere
_IDF_CAP: Final = math.log(50)  # without a cap, terms too rare to be a refinement would win

# A candidate's weight is the worth of its occurrences times these factors. They are rounded from
# a fit to the phrases that people chose for abstracts and papers (benchmarks/descriptions.py).
_BY_LENGTH: Final = {1: 1.0, 2: 5.0, 3: 7.0}
_OPENING: Final = 30.0  # words; the weight falls with the root of how many such stretches precede
# A long text opens with authors, addresses and a subtitle, which never come again. So a candidate's
# place there lies this far from its first occurrence to its second.
_REPEAT: Final = 0.25
_PHRASE_RARITY: Final = 0.35  # the power of a phrase's idf
_LONE_PHRASE: Final = 0.6  # no other document has it

# These were not fitted. They keep most places for terms that lead to other documents.
_RARE_WORD: Final = 0.25  # not established, but a word of two documents counts twice this
_DOUBTFUL_WORD: Final = 0.6  # it may always be a verb here
_PHRASE_SHARE: Final = 2 / 3  # of the places, unless words run out
_LONE_SHARE: Final = 1 / 2
_INSIDE_PHRASE: Final = 0.7  # of its occurrences; with so many, a part adds nothing to the phrase


class Chooser:
    def __init__(self, snapshot: Snapshot, most: i64, new_phrases: NewPhrases) -> None:
        self._most = most
        self._documents: i64 = len(snapshot.everything)
        self._frequency = snapshot.term_frequency
        self._recurrences = snapshot.recurrences
        self._hidden = Hidden(snapshot)
        self._stored_phrases = snapshot.key_terms.phrases
        self._has_stored_phrases = next(iter(self._stored_phrases), None) is not None
        self._new_phrases = new_phrases

    def key_terms(self, prose: Prose) -> KeyTerms:
        found = candidates_of(prose, self._recurrences)
        having = vec[i64]([self._having(found, index) for index in range(len(found.starts))])
        doubt = min(max(float(len(prose.traits)) / float(LONG_TEXT) - 1.0, 0.0), 1.0) * _REPEAT
        weights = vec[float]([self._weight(found, i, having[i], doubt) for i in range(len(having))])
        own: list[int] = []
        entailed: list[int] = []
        for index in self._choose(prose, found, having, weights):
            start, length = found.starts[index], found.lengths[index]
            attribute = self._attribute(prose, start, length)
            if attribute not in own:
                own.append(attribute)
                entailed += self._entailed(prose, start, length)
        return key_terms_from(own, entailed)

    def _having(self, found: Candidates, index: i64) -> i64:
        """The number of documents with it. Zero rules it out."""
        item = found.tally.items[index]
        if found.lengths[index] == 1:
            return i64(self._frequency.values[item >> 1]) if item else 0
        return max(self._recurrences.count(item >> 1), 1) if found.is_counted(index) else 0

    def _weight(self, found: Candidates, index: i64, having: i64, doubt: float) -> float:
        if not having:
            return 0.0
        length, idf = found.lengths[index], math.log(float(self._documents + 1) / float(having))
        rarity = min(max(idf, 0.0) / _IDF_CAP, 1.0)
        weight = found.worth[index] * _BY_LENGTH[length]
        place = (1.0 - doubt) * float(found.starts[index]) + doubt * float(found.repeats[index])
        weight /= math.sqrt(1.0 + place / _OPENING)
        if length > 1:
            return (
                weight * math.pow(rarity, _PHRASE_RARITY) * (_LONE_PHRASE if having == 1 else 1.0)
            )
        if having < ESTABLISHED:
            weight *= _RARE_WORD * float(having)
        return weight * rarity * (1.0 if found.is_sure[index] else _DOUBTFUL_WORD)

    def _choose(
        self, prose: Prose, found: Candidates, having: vec[i64], weights: vec[float]
    ) -> list[int]:
        """The best ones, with phrases held to their share unless places are left over."""
        most, lengths = self._most, found.lengths
        allowed = vec[i64](
            [
                index
                for index in range(len(weights))
                if weights[index] > 0.0
                and not self._hidden.hides(prose, found.starts[index], lengths[index])
            ]
        )
        phrases = best(weights, vec[i64]([i for i in allowed if lengths[i] > 1]), 3 * most)
        words = best(weights, vec[i64]([i for i in allowed if lengths[i] == 1]), 3 * most)
        ranked = best(weights, vec[i64](phrases + words), 6 * most)
        phrase_room, lone_room = int(float(most) * _PHRASE_SHARE), int(float(most) * _LONE_SHARE)
        chosen: list[int] = []
        for index in ranked:
            is_phrase = lengths[index] > 1
            is_lone = is_phrase and having[index] == 1
            if (
                len(chosen) == most
                or (is_phrase and not phrase_room)
                or (is_lone and not lone_room)
            ):
                continue
            if not _adds_nothing(prose, found, having, index, chosen):
                chosen.append(index)
                phrase_room, lone_room = phrase_room - is_phrase, lone_room - is_lone
        for index in phrases:
            if len(chosen) < most and not _adds_nothing(prose, found, having, index, chosen):
                chosen.append(index)
        return best(weights, vec[i64](chosen), most)

    def _attribute(self, prose: Prose, start: i64, length: i64) -> int:
        if length == 1:
            return term_attribute(prose.terms[start])
        end = start + length
        units = pack_units(
            vec[i64]([prose.terms[at] or -stem_in(prose.traits[at]) for at in range(start, end)])
        )
        attribute = self._new_phrases.attributes.get(units)
        if attribute is None and self._has_stored_phrases:
            attribute = self._stored_phrases.attribute_of_packed(units)
        if attribute is None:
            joined = [bool(prose.flags[at] & JOINED) for at in range(start, end)]
            attribute = self._new_phrases.add(units, prose.words[start:end], joined)
        return attribute

    def _entailed(self, prose: Prose, start: i64, length: i64) -> list[int]:
        """A phrase's words, and the pairs of words inside it."""
        if length == 1:
            return []
        places = [at for at in range(start, start + length) if prose.terms[at]]
        entailed = [term_attribute(prose.terms[at]) for at in places]
        for at in range(start, start + length - 1 if length > 2 else start):
            if _is_pair(prose, at):
                entailed.append(self._attribute(prose, at, 2))
        return entailed


def _adds_nothing(
    prose: Prose, found: Candidates, having: vec[i64], index: i64, chosen: list[int]
) -> bool:
    """It is chosen already, or seldom stands outside a chosen phrase that leads as far."""
    start, length, counts = found.starts[index], found.lengths[index], found.tally.counts
    for other in chosen:
        if other == index or (
            found.lengths[other] > length
            and float(counts[other]) >= _INSIDE_PHRASE * float(counts[index])
            and having[other] >= min(having[index], ESTABLISHED)
            and _contains(prose, found.starts[other], found.lengths[other], start, length)
        ):
            return True
    return False


def _is_pair(prose: Prose, at: i64) -> bool:
    """Like `crude oil` or `x-ray`, and unlike `bank of`."""
    first, second = prose.terms[at] > 0, prose.terms[at + 1] > 0
    return (first and second) or ((first or second) and bool(prose.flags[at + 1] & JOINED))


def _contains(prose: Prose, outer: i64, outer_length: i64, start: i64, length: i64) -> bool:
    key = phrase_key(prose.traits, start, length)
    for at in range(outer, outer + outer_length - length + 1):
        if phrase_key(prose.traits, at, length) == key:
            return True
    return False
