# mypyc: compile
"""Finding one's way in the stored lattice."""

from collections.abc import Iterable, Sequence

from pyroaring import BitMap

from lisd.query.language.syntax import Node
from lisd.query.search.evaluate import Evaluator, intersection
from lisd.store.lattice import shared_attributes

Intent = tuple[int, ...]


class Concepts:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._lattice = evaluator.snapshot.lattice

    def extent(self, attributes: Iterable[int]) -> BitMap:
        columns = [self._evaluator.column(attribute) for attribute in attributes]
        return intersection(columns) if columns else self._evaluator.snapshot.everything

    def size(self, attributes: list[int]) -> int:
        """Of the extent, which is then not made."""
        last = self._evaluator.column(attributes[-1])
        if len(attributes) == 1:
            return len(last)
        return self.extent(attributes[:-1]).intersection_cardinality(last)

    def concept(self, attributes: Iterable[int]) -> tuple[Intent, Sequence[Intent]] | None:
        """The intent and upper covers of the concept at which some attributes stand."""
        given = list(attributes)
        extent = self.extent(given)
        if not extent:
            return None
        evaluator = self._evaluator
        first, last = self._lattice.packed_descriptions([extent.min(), extent.max()])
        shared = shared_attributes(first, last)
        if len(extent) > 2:
            shared = [a for a in shared if a in given or extent <= evaluator.column(a)]
        return tuple(shared), self.upper_covers(shared)

    def upper_covers(self, intent: Sequence[int]) -> list[Intent]:
        return self._evaluator.lattice.upper_covers(intent)

    def conditions(self, intent: Intent) -> list[Node]:
        """As few of the intent's attributes as still have its extent."""
        kept = list(intent)
        if len(kept) > 1:
            size = self.size(kept)
            for attribute in sorted(intent, key=lambda a: len(self._evaluator.column(a))):
                rest = [other for other in kept if other != attribute]
                if rest and self.size(rest) == size:
                    kept = rest
        return [self._evaluator.name(attribute) for attribute in kept]
