# mypyc: compile
"""From the words that users type to the library's words, terms and attributes, and back."""

from itertools import product

from lisd.query.language.syntax import Value
from lisd.store.attributes import is_tag, term_attribute
from lisd.store.key_phrases import LONGEST_PHRASE, unit_without_term
from lisd.store.snapshot import Snapshot
from lisd.store.spellings import Listed, Spellings
from lisd.store.vocabulary import Term, Word, WordList
from lisd.text.languages import is_topical, stop_word_forms
from lisd.text.words import fold, words


class Terms:
    """A query is too short to have a language, so a word is tried in each of the library's."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._vocabulary = snapshot.vocabulary
        self._languages = snapshot.cached("languages", snapshot.languages)
        self._words: dict[str, list[Word]] = {}
        self._found: dict[str, dict[int, Term]] = {}
        self._names: dict[int, Value] = snapshot.cached("names", dict)

    def _spelled(self, word: str) -> list[Word]:
        if word not in self._words:
            self._words[word] = self._vocabulary.spelled(fold(word))
        return self._words[word]

    def exact(self, word: str) -> dict[int, str]:
        return {found.id: found.spelling for found in self._spelled(word)}

    def as_written(self, word: str) -> Spellings:
        return Listed(self.exact(word))

    def starting(self, prefix: str) -> Spellings:
        return self._vocabulary.completions(fold(prefix))

    def ending(self, suffix: str) -> Spellings:
        return self._vocabulary.containing(fold(suffix) + " ", self._word_list())

    def containing(self, piece: str) -> Spellings:
        return self._vocabulary.containing(fold(piece), self._word_list())

    def _word_list(self) -> WordList:
        return self._snapshot.cached("word list", self._vocabulary.word_list)

    def stemmed(self, word: str) -> Spellings:
        """The word's own form, and its group in each language."""
        groups = [term.words.items() for term in self.of(word).values()]
        spellings = self.exact(word) | {found: text for group in groups for text, found in group}
        for form in stop_word_forms(word, "en"):
            spellings |= self.exact(form)
        return Listed(spellings)

    def of(self, word: str) -> dict[int, Term]:
        if word not in self._found:
            vocabulary = self._vocabulary
            own = self._spelled(word)
            ids = [vocabulary.term_of[found.id] for found in own]
            terms = {term: vocabulary.term(term) for term in ids if term}
            for language in self._languages:
                if not any(found.language == language and found.spelling == word for found in own):
                    terms |= self._of_absent(word, language)
            self._found[word] = terms
        return self._found[word]

    def _of_absent(self, word: str, language: str) -> dict[int, Term]:
        """The terms of a word that no document in this language has."""
        if not is_topical(word, language):
            return {}
        grouping = self._snapshot.cached("grouping", self._snapshot.grouping)
        stem = grouping.stem(word, language)
        cluster = list(self._vocabulary.cluster(language, stem).items())
        if not cluster:
            return {}
        nearest = grouping.nearest(word, stem, [list(term.words) for _, term in cluster], language)
        return dict(cluster[index] for index in nearest)

    def about(self, value: str) -> int | None:
        """The one term that `about:value` stands for. `gift@de` picks a language.

        Otherwise a term with just that spelling wins, and then the library's commoner language.
        """
        word, _, language = value.partition("@")
        terms = self.of(word) or self.of("".join(words(word)) or word)
        ranked = [
            (word.lower() not in record.words, self._languages.index(record.language), term)
            for term, record in terms.items()
            if language in ("", record.language)
        ]
        return min(ranked)[-1] if ranked else None

    def attribute(self, value: Value) -> int | None:
        """The lattice's attribute for a condition, if it has one."""
        if value.field == "tag":
            return self._snapshot.tag_attributes.attribute(value.value)
        if value.field != "about":
            return None
        phrase = self._key_phrase(value.value)
        if phrase is not None:
            return phrase
        term = self.about(value.value)
        return None if term is None else term_attribute(term)

    def _key_phrase(self, value: str) -> int | None:
        text, _, language = value.partition("@")
        spellings = words(text)
        if not 1 < len(spellings) <= LONGEST_PHRASE:
            return None
        for tried in [language] if language else self._languages:
            for units in product(*[self._units(word, tried) for word in spellings]):
                attribute = self._snapshot.key_terms.phrases.attribute(units)
                if attribute is not None:
                    return attribute
        return None

    def _units(self, word: str, language: str) -> list[int]:
        if not is_topical(word, language):
            return [unit_without_term(word, language)]
        return [term for term, record in self.of(word).items() if record.language == language]

    def name(self, attribute: int) -> Value:
        """The condition that stands for exactly this attribute."""
        name = self._names.get(attribute)
        if name is None:
            name = self._names[attribute] = self._name(attribute)
        return name

    def _name(self, attribute: int) -> Value:
        if is_tag(attribute):
            tag = self._snapshot.tag_attributes.tag(attribute)
            return Value("tag", self._snapshot.columns.column(("tag", tag)).value)
        key_terms = self._snapshot.key_terms
        name = Value("about", key_terms.label(attribute))
        if len(self._languages) > 1 and self.attribute(name) != attribute:
            return Value("about", f"{name.value}@{key_terms.language(attribute)}")
        return name
