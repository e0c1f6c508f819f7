# mypyc: compile
"""From the words that users type to the library's words, terms and attributes, and back."""

from lisd.query.language.syntax import Value
from lisd.store.attributes import attribute_term, term_attribute
from lisd.store.snapshot import Snapshot
from lisd.store.vocabulary import Term, Word
from lisd.text.languages import is_topical, stop_word_forms
from lisd.text.words import fold, words

Spellings = dict[int, str]
"""Words of the library, by id."""


class Terms:
    """A query is too short to have a language, so a word is tried in each of the library's."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._vocabulary = snapshot.vocabulary
        self._languages = snapshot.cached("languages", self._by_size)
        self._words: dict[str, list[Word]] = {}
        self._found: dict[str, dict[int, Term]] = {}
        self._names: dict[int, Value] = snapshot.cached("names", dict)

    def _by_size(self) -> list[str]:
        columns = self._snapshot.columns.children("lang")
        return [column.value for column in sorted(columns, key=lambda c: -len(c.documents))]

    def _spelled(self, word: str) -> list[Word]:
        if word not in self._words:
            self._words[word] = self._vocabulary.spelled(fold(word))
        return self._words[word]

    def exact(self, word: str) -> Spellings:
        return {found.id: found.spelling for found in self._spelled(word)}

    def starting(self, prefix: str) -> Spellings:
        return {found.id: found.spelling for found in self._vocabulary.starting(fold(prefix))}

    def ending(self, suffix: str) -> Spellings:
        return {found.id: found.spelling for found in self._vocabulary.ending(fold(suffix))}

    def containing(self, piece: str) -> Spellings:
        return {found.id: found.spelling for found in self._vocabulary.containing(fold(piece))}

    def stemmed(self, word: str) -> Spellings:
        """The word's own form, and its group in each language."""
        groups = [term.words.items() for term in self.of(word).values()]
        spellings = self.exact(word) | {found: text for group in groups for text, found in group}
        for form in stop_word_forms(word, "en"):
            spellings |= self.exact(form)
        return spellings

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
        term = self.about(value.value) if value.field == "about" else None
        return None if term is None else term_attribute(term)

    def name(self, attribute: int) -> Value:
        """The condition that stands for exactly this attribute."""
        name = self._names.get(attribute)
        if name is None:
            name = self._names[attribute] = self._name(attribute)
        return name

    def _name(self, attribute: int) -> Value:
        term = attribute_term(attribute)
        if term is None:
            tag = self._snapshot.tag_attributes.tag(attribute)
            return Value("tag", self._snapshot.columns.column(("tag", tag)).value)
        record = self._vocabulary.term(term)
        label = self._vocabulary.label(record)
        if record.language != self._languages[0] and self.about(label) != term:
            label = f"{label}@{record.language}"
        return Value("about", label)
