# mypyc: compile
"""The words and phrases that could be a document's key terms, and those that say nothing."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from lisd.ingest.describing.grammar import (
    BRIDGE,
    DOUBTFUL_HEAD,
    HEAD,
    NONE,
    WEAK_HEAD,
    lenient_parts,
    parts_of,
)
from lisd.ingest.describing.stretches import Stretches, phrase_key
from lisd.store.key_phrases import LONGEST_PHRASE
from lisd.store.prose import Prose, class_in
from lisd.store.recurrences import Recurrences
from lisd.store.sequences import Tally
from lisd.text.prose import HEADING, JOINED, PAUSE, QUOTED
from lisd.text.word_classes import EMPTY, GERUND, NOUN_FIRST, VAGUE

_OPENING: Final = 400  # words; after them, a phrase that comes only once is not worth counting
_END_LINES: Final = 200  # so many lines at each end of a document are counted
_BOILERPLATE: Final = 5  # documents with the stretch
_VERSIONS: Final = 10  # the same, if most of the document would go: it may be one of several drafts

# What one occurrence is worth, beside one that is a whole run of words in the body.
_IN_TITLE: Final = 2.0
_IN_HEADING: Final = 2.0
_IN_QUOTATION: Final = 0.5
_AT_HEAD_OF_RUN: Final = 0.6
_INSIDE_RUN: Final = 0.4
_DOUBTFUL: Final = 0.5  # a word that may be a verb
# And beside a plain phrase, from the same fit as the factors in `keyterms`.
_VAGUE_HEAD: Final = 0.6  # control system
_GERUND_FIRST: Final = 0.4  # discovering patterns
_WITH_OF: Final = 0.2  # in English; languages that put the noun first have no other compounds


def boilerplate(prose: Prose, recurrences: Recurrences) -> vec[bool]:
    """For each word, whether it stands in a stretch that recurs in many documents."""
    stretches = Stretches(prose, len(prose.traits))
    _add_subtitle(stretches, prose)
    counts = vec[i64]([recurrences.count(key) for key in stretches.keys])
    found = _words_of(stretches, counts, _BOILERPLATE, len(prose.traits))
    words: i64 = 0
    for is_found in found:
        if is_found:
            words += 1
    return _words_of(stretches, counts, _VERSIONS, len(found)) if 2 * words > len(found) else found


def _add_subtitle(stretches: Stretches, prose: Prose) -> None:
    """The last part of a title may name a series, which has a line on each of its title pages."""
    start = prose.title_length - 1
    while start > 0 and not prose.flags[start] & PAUSE:
        start -= 1
    if start > 0:
        stretches.add_line(prose, start, prose.title_length)


def _words_of(stretches: Stretches, counts: vec[i64], fewest: i64, length: i64) -> vec[bool]:
    found = vec[bool]([False] * length)
    for index in range(len(counts)):
        if counts[index] >= fewest:
            for at in range(stretches.starts[index], stretches.ends[index]):
                found[at] = True
    return found


class Candidates:
    """For each: where it first stands, its length in words, and the worth of its occurrences.

    An item of the tally is twice the term of a word, or one more than twice the key of a phrase.
    """

    def __init__(self, prose: Prose, parts: vec[i64], shortest: i64, longest: i64) -> None:
        self._prose = prose
        self._noun_first = prose.language in NOUN_FIRST
        self._title_length = prose.title_length
        self._parts = parts
        most: i64 = 0
        for part in parts:
            most += longest if part else 0
        self.tally = Tally(most)
        self.starts, self.lengths = vec[i64](capacity=most), vec[i64](capacity=most)
        self.repeats = vec[i64](capacity=most)  # where the body has it a second time, or its end
        self.worth = vec[float](capacity=most)
        self.is_sure = vec[bool](capacity=most)  # that it is a noun at least once
        for start in range(len(parts)):
            if parts[start] > BRIDGE and not prose.flags[start] & JOINED:
                for length in range(1, longest + 1):
                    if length >= shortest:
                        self._consider(start, length)
                    if not self._goes_on(start + length):
                        break

    def is_counted(self, index: i64) -> bool:
        """Whether it is a phrase that counts into the recurrences."""
        is_notable = self.tally.counts[index] > 1 or self.starts[index] < _OPENING
        return self.lengths[index] > 1 and is_notable

    def _goes_on(self, at: i64) -> bool:
        """Whether this word is in one run with the word before."""
        parts = self._parts
        if not 0 < at < len(parts):
            return False
        return parts[at] != NONE and parts[at - 1] != NONE and not self._prose.flags[at] & PAUSE

    def _consider(self, start: i64, length: i64) -> None:
        prose, parts, last = self._prose, self._parts, start + length - 1
        head = parts[start if self._noun_first else last]
        if head < (DOUBTFUL_HEAD if length == 1 else WEAK_HEAD) or parts[last] == BRIDGE:
            return
        if last + 1 < len(parts) and prose.flags[last + 1] & JOINED:
            return  # half of a compound
        if length > 1 and not self._names_something(start, last):
            return
        opens = not self._goes_on(start) or parts[start - 1] == BRIDGE
        closes = not self._goes_on(last + 1) or parts[last + 1] == BRIDGE
        if length > 1 and parts[start + 1] == BRIDGE and not (closes or self._noun_first):
            return  # `night of telescope`, before `time`
        worth = 1.0
        if not (opens and closes):
            worth = _AT_HEAD_OF_RUN if (opens if self._noun_first else closes) else _INSIDE_RUN
        if head == DOUBTFUL_HEAD and length == 1:
            worth *= _DOUBTFUL
        elif length > 1:
            worth *= self._form(start, last)
        if start < prose.title_length:
            worth *= _IN_TITLE
        elif prose.flags[start] & HEADING:
            worth *= _IN_HEADING
        elif prose.flags[start] & QUOTED:
            worth *= _IN_QUOTATION
        if length == 1:
            self._note(2 * prose.terms[start], start, 1, worth, head == HEAD)
        else:
            self._note(2 * phrase_key(prose.traits, start, length) + 1, start, length, worth, True)

    def _form(self, start: i64, last: i64) -> float:
        if self._noun_first:
            return 1.0
        traits = self._prose.traits
        worth = _WITH_OF if self._parts[start + 1] == BRIDGE else 1.0
        worth *= _GERUND_FIRST if class_in(traits[start]) == GERUND else 1.0
        return worth * (_VAGUE_HEAD if class_in(traits[last]) == VAGUE else 1.0)

    def _names_something(self, start: i64, last: i64) -> bool:
        """Not `2-3` or `so-so`, not `number of users`, and not a word said twice."""
        traits = self._prose.traits
        if traits[start] == traits[start + 1] or traits[last] == traits[last - 1]:
            return False
        if self._parts[start + 1] == BRIDGE:
            return min(self._parts[start], self._parts[last]) >= DOUBTFUL_HEAD
        at = start
        while at <= last and class_in(traits[at]) <= EMPTY:
            at += 1
        return at <= last

    def _note(self, item: i64, start: i64, length: i64, worth: float, is_sure: bool) -> None:
        index = self.tally.add(item, 1)
        if index == len(self.starts):
            self.starts, self.lengths = append(self.starts, start), append(self.lengths, length)
            self.worth, self.is_sure = append(self.worth, 0.0), append(self.is_sure, False)
            self.repeats = append(self.repeats, len(self._parts))
        elif self.tally.counts[index] == (3 if self.starts[index] < self._title_length else 2):
            self.repeats[index] = start
        self.worth[index] += worth
        if is_sure:
            self.is_sure[index] = True


def candidates_of(prose: Prose, recurrences: Recurrences) -> Candidates:
    """The things that it names outside boilerplate. Failing those, any things, or any words."""
    parts, left_out = parts_of(prose), boilerplate(prose, recurrences)
    for at in range(len(parts)):
        if left_out[at]:
            parts[at] = NONE
    found = Candidates(prose, parts, 1, LONGEST_PHRASE)
    if not len(found.starts):
        found = Candidates(prose, parts_of(prose), 1, LONGEST_PHRASE)
    return found if len(found.starts) else Candidates(prose, lenient_parts(prose), 1, 1)


def count_recurrences(prose: Prose, recurrences: Recurrences, step: i64) -> None:
    """Count a document in or out. Quoted lines do not count, or a thread would lose its words."""
    stretches = Stretches(prose, _END_LINES)
    phrases = Candidates(prose, parts_of(prose), 2, LONGEST_PHRASE)
    keys = Tally(len(stretches.keys) + len(phrases.starts))
    for index in range(len(stretches.keys)):
        if not prose.flags[stretches.starts[index]] & QUOTED:
            keys.add(stretches.keys[index], 1)
    for index in range(len(phrases.starts)):
        if phrases.is_counted(index):
            keys.add(phrases.tally.items[index] >> 1, 1)
    for key in keys.items:
        recurrences.shift(key, step)
