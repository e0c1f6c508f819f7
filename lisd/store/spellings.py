# mypyc: compile
"""The library's words that match one word of a query, and how they are spelt."""

from collections.abc import Callable
from typing import final

from lisd.text.characters import fold


class Spellings:
    """A prefix may have 100,000 words, so they are spelt out only when asked for."""

    def __init__(self, ids: list[int], spell: Callable[[int], str]) -> None:
        self.ids = ids
        self.spell = spell  # takes a position in `ids`

    def __len__(self) -> int:
        return len(self.ids)

    def texts(self) -> set[str]:
        return {self.spell(position) for position in range(len(self.ids))}

    def is_same(self, other: "Spellings") -> bool:
        return len(self.ids) == len(other.ids) and set(self.ids) == set(other.ids)

    def has(self, word: str) -> bool:
        """Of a word that is in the library."""
        raise NotImplementedError


@final
class Listed(Spellings):
    def __init__(self, by_id: dict[int, str]) -> None:
        super().__init__(list(by_id), list(by_id.values()).__getitem__)
        self._texts = set(by_id.values())

    def has(self, word: str) -> bool:
        return word in self._texts


@final
class Matching(Spellings):
    """In the order of their folded forms. Each has the `piece`; a space is an edge."""

    def __init__(self, ids: list[int], spell: Callable[[int], str], piece: str) -> None:
        super().__init__(ids, spell)
        self._piece = piece

    def has(self, word: str) -> bool:
        return self._piece in f" {fold(word)} "
