# mypyc: compile
"""The set of documents that a query matches."""

import os
from typing import Final

from pyroaring import BitMap

from lisd.model.tags import clean_tag
from lisd.query.language.syntax import Group, Node, Value, Words
from lisd.query.locate import documents_of, locate
from lisd.query.search.postings import postings_of
from lisd.query.search.terms import Spellings, Terms
from lisd.store import sequences
from lisd.store.chunks import Postings
from lisd.store.columns import AUTOMATIC, TAGGED
from lisd.store.phrases import Phrase
from lisd.store.postings import document_set
from lisd.store.snapshot import Snapshot

_SECTIONS: Final = {
    "": sequences.BODY,
    "title": sequences.TITLE,
    "author": sequences.AUTHOR,
    "name": sequences.NAME,
}


class Evaluator:
    """Remembers each condition's documents. The bitmaps it returns are shared: change none."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.terms = Terms(snapshot)
        self._documents: dict[Node, BitMap] = {}
        self._places: dict[Words, list[tuple[Spellings, Postings]]] = {}
        self._columns: dict[int, BitMap] = snapshot.cached("attribute columns", dict)

    def documents(self, node: Node) -> BitMap:
        found = self._documents.get(node)
        if found is None:
            if isinstance(node, Words):
                found = self._words(node)
            else:
                found = self._value(node) if isinstance(node, Value) else self._group(node)
            self._documents[node] = found
        return found

    def places(self, node: Words) -> list[tuple[Spellings, Postings]]:
        """For each word of the node, the library's words that match it and their postings."""
        if node not in self._places:
            terms, section = self.terms, _SECTIONS[node.field]
            last = {"stem": terms.stemmed, "exact": terms.exact, "prefix": terms.starting}
            matches = [*map(terms.exact, node.words[:-1]), last[node.match](node.words[-1])]
            self._places[node] = [
                (words, postings_of(self.snapshot, list(words), section)) for words in matches
            ]
        return self._places[node]

    def column(self, attribute: int) -> BitMap:
        """The documents described by an attribute of the lattice."""
        column = self._columns.get(attribute)
        if column is None:
            column = self._columns[attribute] = self.snapshot.lattice.column(attribute)
        return column

    def descriptions(self, documents: list[int]) -> list[bytes]:
        """Packed, and kept until the store changes."""
        snapshot = self.snapshot
        known: list[bytes | None] = snapshot.cached("rows", lambda: [None] * snapshot.id_limit)
        if unknown := [document for document in documents if known[document] is None]:
            for document, row in zip(
                unknown, snapshot.lattice.packed_descriptions(unknown), strict=True
            ):
                known[document] = row
        return [known[document] or b"" for document in documents]

    def name(self, attribute: int) -> Value:
        """The attribute as a condition, which for a key term then needs no looking up."""
        value = self.terms.name(attribute)
        if value.field == "about":
            self._documents[value] = self.column(attribute)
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
        phrase = Phrase([list(words) for words, _ in places], sizes.index(min(sizes)), section)
        return BitMap(self.snapshot.documents.having(phrase, candidates))

    def _value(self, node: Value) -> BitMap:
        snapshot, columns = self.snapshot, self.snapshot.columns
        match node.field, node.value:
            case "about", _:
                attribute = self.terms.attribute(node)
                return BitMap() if attribute is None else self.column(attribute)
            case "tag", tag:
                return columns.get(("tag", clean_tag(tag)))
            case "in", folder:
                return self._folder(folder)
            case "date", dates:
                from lisd.query.language.dates import date_span

                return self._dates("", *date_span(dates) or ("", ""))
            case "is", "untagged":
                return snapshot.everything - columns.get(TAGGED)
            case "is", state:
                return columns.get(TAGGED if state == "tagged" else AUTOMATIC)
            case "path", path:
                entry = locate(snapshot.files, _at_home(path))
                return BitMap(documents_of(snapshot.files, entry) if entry else [])
        return columns.get((node.field, node.value.lower().lstrip(".")))

    def _folder(self, folder: str) -> BitMap:
        """Relative to any indexed folder, else to the folder above one, so its own name works."""
        roots = self.snapshot.facts.folder_names()
        found = BitMap()
        for bases in (roots, map(os.path.dirname, roots)):
            for base in bases:
                path = os.path.normpath(os.path.join(base, folder))
                found |= self.snapshot.columns.get(("in", path))
            if found:
                break
        return found or self.snapshot.columns.get(("in", os.path.normpath(_at_home(folder))))

    def _dates(self, parent: str, first: str, last: str) -> BitMap:
        """Whole years and months where they lie inside the range, and days only at its ends."""
        parts = [BitMap()]
        for date, documents in self.snapshot.columns.children("date", parent):
            if any(end.startswith(date + "/") for end in (first, last)):
                parts.append(self._dates(date, first, last))
            elif first <= date and (not last or date[: len(last)] <= last):
                parts.append(documents)
        return BitMap.union(*parts)


def intersection(sets: list[BitMap]) -> BitMap:
    """Of one set, that very set. `BitMap.intersection` would first copy it."""
    common = sets[0]
    for other in sets[1:]:
        common = common & other
    return common


def _at_home(path: str) -> str:
    """The shell leaves the ~ of `in:~/papers` alone."""
    return os.path.expanduser(path) if path.partition("/")[0] == "~" else path
