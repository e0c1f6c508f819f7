# mypyc: compile
"""Names in a hierarchy of which every level has a column: folders, types, subjects and tags."""

import os
from collections.abc import Iterable

from pyroaring import BitMap

from lisd.model.values import NAMES
from lisd.query.fields.logic import Division, Logic, Scope, Step, by_value
from lisd.query.language.syntax import Node, Value
from lisd.store.columns import Column

Counted = tuple[int, Column]
"""A value, after the number of hits that have it."""


class Taxonomy(Logic):
    def __init__(self, field: str, kind: str = NAMES) -> None:
        super().__init__(field, kind)
        self.family = field  # of its columns

    def documents(self, scope: Scope, formula: str) -> BitMap:
        """`type:.pdf` is as good as `type:pdf`."""
        columns, name = scope.snapshot.columns, formula.lower().rstrip("/")
        return columns.get((self.family, name)) or columns.get((self.family, name.lstrip(".")))

    def entails(self, formula: str, other: str) -> bool:
        return formula.casefold().startswith(other.casefold().rstrip("/") + "/")

    def divide(self, scope: Scope, hits: BitMap, asked: str, most: int) -> Division:
        shared, partial = self.descend(scope, hits)
        return Division(
            [self.condition(scope, value) for value in shared[-1:]],
            [Step(self.condition(scope, column.value), count) for count, column in partial[:most]],
        )

    def descend(self, scope: Scope, hits: BitMap) -> tuple[list[str], list[Counted]]:
        """The values that every hit has, and just below them those that only some have."""
        partial: list[Counted] = []
        parents, size = [""], len(hits)
        for parent in parents:
            for column in self.children(scope, parent):
                count = hits.intersection_cardinality(column.documents)
                if count == size:
                    parents.append(column.value)
                elif count:
                    partial.append((count, column))
        partial.sort(key=lambda entry: -entry[0])
        return parents[1:], partial

    def children(self, scope: Scope, parent: str) -> list[Column]:
        return scope.snapshot.columns.children(self.family, parent)

    def wider(self, scope: Scope, formula: str) -> list[Node]:
        parent = os.path.dirname(formula.rstrip("/"))
        return [Value(self.field, parent)] if parent.strip("/") else []

    def ordered(self, scope: Scope, hits: BitMap, reverse: bool, most: int) -> list[int]:
        """A document stands at its deepest values, and not at those above them."""
        own = []
        for value, documents in self.values(scope):
            below = [child.documents for child in self.children(scope, value)]
            own.append(Column(value, documents - BitMap.union(BitMap(), *below)))
        return by_value(own, hits, reverse, most)

    def values(self, scope: Scope) -> Iterable[Column]:
        return scope.snapshot.columns.all(self.family)


class LanguageLogic(Taxonomy):
    def divide(self, scope: Scope, hits: BitMap, asked: str, most: int) -> Division:
        """In a library of one language, it goes without saying."""
        if len(self.children(scope, "")) < 2:
            return Division([], [])
        return super().divide(scope, hits, asked, most)


class FolderLogic(Taxonomy):
    def documents(self, scope: Scope, formula: str) -> BitMap:
        """Relative to any indexed folder, else to the folder above one, so its own name works."""
        columns, roots = scope.snapshot.columns, scope.snapshot.facts.folder_names()
        found = BitMap()
        for bases in (roots, map(os.path.dirname, roots)):
            for base in bases:
                found |= columns.get((self.family, os.path.normpath(os.path.join(base, formula))))
            if found:
                break
        return found or columns.get((self.family, os.path.normpath(at_home(formula))))

    def divide(self, scope: Scope, hits: BitMap, asked: str, most: int) -> Division:
        shared, partial = self.descend(scope, hits)
        return Division(
            [self.condition(scope, f) for f in shared[-1:] if _is_below_a_root(scope, f)],
            [Step(self.condition(scope, column.value), count) for count, column in partial[:most]],
        )

    def values(self, scope: Scope) -> Iterable[Column]:
        folders = scope.snapshot.columns.all(self.family)
        return [folder for folder in folders if _is_below_a_root(scope, folder.value)]

    def condition(self, scope: Scope, value: str) -> Node:
        return folder_condition(scope, value)


def at_home(path: str) -> str:
    """The shell leaves the ~ of `in:~/papers` alone."""
    return os.path.expanduser(path) if path.partition("/")[0] == "~" else path


def _is_below_a_root(scope: Scope, folder: str) -> bool:
    return any(folder.startswith(root + "/") for root in scope.snapshot.facts.folder_names())


def folder_condition(scope: Scope, folder: str) -> Value:
    """The shortest `in:` that stands for just this folder."""
    known: dict[str, Value] = scope.snapshot.cached("folder conditions", dict)
    if folder not in known:
        known[folder] = _shortest_in(scope, folder)
    return known[folder]


def _shortest_in(scope: Scope, folder: str) -> Value:
    roots = scope.snapshot.facts.folder_names()
    if len(roots) == 1 and folder.startswith(roots[0] + "/"):
        return Value("in", folder[len(roots[0]) + 1 :])
    documents = scope.snapshot.columns.get(("in", folder))
    for base in (*roots, *map(os.path.dirname, roots)):
        if folder.startswith(base + "/"):
            condition = Value("in", folder[len(base) + 1 :])
            if scope.documents(condition) == documents:
                return condition
    return Value("in", folder)
