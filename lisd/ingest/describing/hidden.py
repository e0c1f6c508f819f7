# mypyc: compile
"""The words and phrases that the user keeps out of descriptions."""

from librt.vecs import vec
from mypy_extensions import i64
from pyroaring import BitMap

from lisd.ingest.describing.stretches import phrase_key
from lisd.store.prose import Prose, word_traits
from lisd.store.snapshot import Snapshot
from lisd.text.languages import is_topical
from lisd.text.words import fold, words

HIDDEN_TOPIC = "hidden topic"  # the kind of fact; its text follows


def terms_meant(snapshot: Snapshot, word: str, language: str) -> list[int]:
    """The word's term or, once no document has that very form, the terms of its stem."""
    vocabulary = snapshot.vocabulary
    own = [w.id for w in vocabulary.spelled(fold(word)) if w.language == language]
    terms = [term for found in own if (term := vocabulary.term_of[found])]
    if terms or not is_topical(word, language):
        return terms
    return list(vocabulary.cluster(language, snapshot.grouping().stem(word, language)))


def documents_concerned(snapshot: Snapshot, text: str) -> BitMap:
    """At least all those whose descriptions could name this word or phrase."""
    concerned = BitMap()
    for language in snapshot.languages():
        groups = [terms_meant(snapshot, word, language) for word in words(text)]
        members = [[w for term in g for w in snapshot.vocabulary.members(term)] for g in groups]
        if having := [snapshot.index.documents(group) for group in members if group]:
            concerned |= BitMap.intersection(*having)
    return concerned


class Hidden:
    """A phrase entails its parts, so it is hidden with any of them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._topics = [words(text) for (text,) in snapshot.facts.of(HIDDEN_TOPIC)]
        self._languages: set[str] = set()
        self._terms: set[int] = set()
        self._phrases: set[int] = set()  # by their keys

    def hides(self, prose: Prose, start: i64, length: i64) -> bool:
        if not self._topics:
            return False
        if prose.language not in self._languages:
            self._look_up(prose.language)
        for at in range(start, start + length):
            if prose.terms[at] in self._terms:
                return True
            for part in range(2, start + length - at + 1):
                if phrase_key(prose.traits, at, part) in self._phrases:
                    return True
        return False

    def _look_up(self, language: str) -> None:
        self._languages.add(language)
        for topic in self._topics:
            if len(topic) == 1:
                self._terms.update(terms_meant(self._snapshot, topic[0], language))
            else:
                traits = vec[i64]([i64(word_traits(word, language)) for word in topic])
                self._phrases.add(phrase_key(traits, 0, len(traits)))
