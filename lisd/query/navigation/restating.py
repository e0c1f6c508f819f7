# mypyc: compile
"""Telling which topics only say the query again, as `about:"crude oil"` does after `oil crude`."""

from lisd.query.language.syntax import Node, Value, Words, sought
from lisd.query.search.evaluate import Evaluator
from lisd.store.attributes import term_attribute
from lisd.text.words import fold, words


def words_of(topic: Value) -> list[str]:
    """Without the language that may follow them."""
    return words(topic.value.partition("@")[0])


class QueryWords:
    """The words that a query seeks, in all their forms."""

    def __init__(self, evaluator: Evaluator, node: Node) -> None:
        self._terms = terms = evaluator.terms
        self._words: dict[int, list[str]] = evaluator.snapshot.cached("words of topics", dict)
        self._spellings: set[str] = set()
        self.attributes: list[int] = []  # their key terms
        for leaf in sought(node):
            if isinstance(leaf, Words):
                self._add(list(leaf.words))
                if leaf.match == "prefix":  # `flut*` says flutter, but `comp*` no one thing
                    self._add_completions(leaf, evaluator)
            elif leaf.field == "about":
                self._add(words_of(leaf))
                if (attribute := terms.attribute(leaf)) is not None:
                    self.attributes.append(attribute)

    def _add(self, found: list[str]) -> None:
        self._spellings.update(found)
        for word in found:
            for term, record in self._terms.of(word).items():
                self.attributes.append(term_attribute(term))
                self._spellings.update(record.words)

    def _add_completions(self, prefix: Words, evaluator: Evaluator) -> None:
        completions = evaluator.places(prefix)[-1][0]
        if completions.ids:
            first, last = completions.spell(0), completions.spell(len(completions) - 1)
            if fold(last).startswith(fold(first)):  # and so do all between them
                self._add([first])

    def restate(self, attribute: int) -> bool:
        """Whether a key term has no other words."""
        known = self._words.get(attribute)
        if known is None:
            known = self._words[attribute] = words_of(self._terms.name(attribute))
        return self._spellings.issuperset(known)
