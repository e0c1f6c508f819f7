# mypyc: compile
"""The set of documents that a query matches."""

from typing import Final

from pyroaring import BitMap

from lisd.query.duplicates.copies import duplicated
from lisd.query.fields.catalogue import Fields
from lisd.query.fields.logic import Scope
from lisd.query.fields.tags import tagged
from lisd.query.fields.taxonomy import at_home
from lisd.query.language.parse import parse
from lisd.query.language.syntax import Group, Node, Value, Words
from lisd.query.lattice import StoredLattice
from lisd.query.locate import documents_of, locate
from lisd.query.search.postings import postings_of
from lisd.query.search.terms import Terms
from lisd.store import sequences
from lisd.store.chunks import Postings
from lisd.store.columns import AUTOMATIC
from lisd.store.phrases import Phrase
from lisd.store.postings import document_set
from lisd.store.snapshot import Snapshot
from lisd.store.spellings import Spellings

_SECTIONS: Final = {
    "": sequences.BODY,
    "title": sequences.TITLE,
    "author": sequences.AUTHOR,
    "name": sequences.NAME,
}
_MAY_BE_KEYS: Final = ("about", "subject", "in", "type", "lang", "path", "name")


class Evaluator(Scope):
    """Remembers each condition's documents. The bitmaps it returns are shared: change none."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.fields = Fields(snapshot)
        self.terms = Terms(snapshot)
        self._documents: dict[Node, BitMap] = {}
        self._places: dict[Words, list[tuple[Spellings, Postings]]] = {}
        self.lattice = StoredLattice(snapshot)

    def parse(self, query: str, any_word: bool = False) -> Node:
        """Only the library knows which fields there are, and what values they take."""
        return parse(query, any_word, self.fields)

    def documents(self, node: Node) -> BitMap:
        found = self._documents.get(node)
        if found is None:
            if isinstance(node, Group):
                found = self._group(node)
            else:
                found = self._words(node) if isinstance(node, Words) else self._value(node)
                found = found or self._own(node)
            self._documents[node] = found
        return found

    def places(self, node: Words) -> list[tuple[Spellings, Postings]]:
        """For each word of the node, the library's words that match it and their postings."""
        if node not in self._places:
            terms, section = self.terms, _SECTIONS[node.field]
            last = {
                "stem": terms.stemmed,
                "exact": terms.as_written,
                "prefix": terms.starting,
                "suffix": terms.ending,
                "infix": terms.containing,
            }
            matches = [*map(terms.as_written, node.words[:-1]), last[node.match](node.words[-1])]
            whole = node.match == "exact" and len(node.words) == 1
            self._places[node] = [
                (words, postings_of(self.snapshot, words.ids, section, whole)) for words in matches
            ]
        return self._places[node]

    def column(self, attribute: int) -> BitMap:
        """The documents described by an attribute of the lattice."""
        return self.lattice.extent(attribute)

    def name(self, attribute: int) -> Value:
        """The attribute as a condition, which for a key term then needs no looking up."""
        value = self.terms.name(attribute)
        if value.field == "about":
            self._documents[value] = self.snapshot.about(attribute)
        return value

    def _group(self, node: Group) -> BitMap:
        operands = [self.documents(operand) for operand in node.operands]
        if node.operator == "OR":
            return BitMap.union(*operands)
        if node.operator == "NOT":
            return self.snapshot.everything - operands[0]
        return intersection(operands) if operands else self.snapshot.everything

    def _words(self, node: Words) -> BitMap:
        places = self.places(node)
        if len(places) == 1:
            return document_set(places[0][1])
        candidates = intersection([document_set(found) for _, found in places])
        if not candidates:  # then a place may have no words, and a Phrase needs some
            return candidates
        section = _SECTIONS[node.field] if node.field else None
        sizes = [len(found.documents) for _, found in places]
        phrase = Phrase([words.ids for words, _ in places], sizes.index(min(sizes)), section)
        return BitMap(self.snapshot.documents.having(phrase, candidates))

    def _value(self, node: Value) -> BitMap:
        snapshot = self.snapshot
        match node.field, node.value:
            case "about", _:
                attribute = self.terms.attribute(node)
                return BitMap() if attribute is None else snapshot.about(attribute)
            case ("is", "tagged") | ("has", "tag"):
                return tagged(self)
            case "is", "untagged":
                return snapshot.everything - tagged(self)
            case "is", "automatic":
                return snapshot.columns.get(AUTOMATIC)
            case "is", "duplicate":
                return duplicated(snapshot)
            case "has", key:
                return self.fields.documents_having(key)
            case "path", path:
                entry = locate(snapshot.files, at_home(path))
                return BitMap(documents_of(snapshot.files, entry) if entry else [])
        field = self.fields.get(node.field)
        return field.documents(self, node.value) if field else BitMap()

    def _own(self, node: Words | Value) -> BitMap:
        """`type:book` finds no format, so it means a key of that name if documents have one."""
        field = self.fields.own(node.field) if node.field in _MAY_BE_KEYS else None
        formula = node.value if isinstance(node, Value) else " ".join(node.words)
        return field.documents(self, formula) if field else BitMap()


def intersection(sets: list[BitMap]) -> BitMap:
    """Of one set, that very set. `BitMap.intersection` would first copy it."""
    common = sets[0]
    for other in sets[1:]:
        common = common & other
    return common
