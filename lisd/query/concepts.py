"""Finding one's way in the stored lattice."""

from collections.abc import Iterable, Sequence

from pyroaring import BitMap

from lisd.query.evaluate import Evaluator
from lisd.query.syntax import Node

Intent = tuple[int, ...]


class Concepts:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._lattice = evaluator.snapshot.lattice

    def extent(self, attributes: Iterable[int]) -> BitMap:
        columns = [self._evaluator.column(attribute) for attribute in attributes]
        return BitMap.intersection(*columns) if columns else self._evaluator.snapshot.everything

    def concept(self, attributes: Iterable[int]) -> tuple[Intent, Sequence[Intent]] | None:
        """The intent and upper covers of the concept at which some attributes stand."""
        intent = tuple(sorted(set(attributes)))
        covers = self._lattice.upper_covers(intent)
        if covers is None and intent and (extent := self.extent(intent)):
            rows = [
                self._lattice.description(document) for document in (extent.min(), extent.max())
            ]
            column = self._evaluator.column
            intent = tuple(a for a in rows[0] if a in rows[1] and extent <= column(a))
            covers = self._lattice.upper_covers(intent)
        return None if covers is None else (intent, covers)

    def conditions(self, intent: Intent) -> list[Node]:
        """As few of the intent's attributes as still have its extent."""
        kept = list(intent)
        if len(kept) > 1:
            size = len(self.extent(intent))
            for attribute in sorted(intent, key=lambda a: len(self._evaluator.column(a))):
                rest = [other for other in kept if other != attribute]
                if rest and len(self.extent(rest)) == size:
                    kept = rest
        return [self._evaluator.name(attribute) for attribute in kept]
