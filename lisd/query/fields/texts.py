# mypyc: compile
"""The logics of text: names, which match whole; words, which match within a value; addresses."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import takewhile
from typing import Final

from pyroaring import BitMap

from lisd.model.values import NAMES, WORDS
from lisd.query.fields.logic import Division, Logic, Scope, Step, by_value, text_order
from lisd.query.fields.sample import AUTHOR, sample_of
from lisd.query.language.syntax import Node, Value, Words, escaped
from lisd.store.columns import Column, family_of, folded_text
from lisd.store.documents import Labels
from lisd.text.words import words

_FEW_HITS: Final = 20  # with more, a value of one hit is no step, unless values are few
_LONGEST_STEP: Final = 70  # characters; a longer value is a summary, and no way to anywhere


class SampledLogic(Logic):
    """There may be as many values as documents, so steps are found among a sample of the hits."""

    def __init__(self, field: str, kind: str, key: str) -> None:
        super().__init__(field, kind)
        self.key = key
        self.family = family_of(kind, key)

    def formulas(self, values: list[str], asked: str) -> dict[str, str]:
        """For each of these values, the formula to offer."""
        return {value: self.formula(value) for value in values}

    def divide(self, scope: Scope, hits: BitMap, asked: str, most: int) -> Division:
        division, left = Division([], []), self._having(scope, hits)
        seen: set[str] = set()
        known: dict[str, tuple[Node, BitMap]] = scope.snapshot.cached(("steps", self), dict)
        for _ in range(2):  # the second sample finds the rare values that the first has missed
            for formula in self._commonest(scope, left, asked, most, len(hits)):
                if (folded := folded_text(formula)) not in seen:
                    seen.add(folded)
                    if formula not in known:
                        condition = self.condition(scope, formula)
                        known[formula] = condition, scope.documents(condition)
                    condition, having = known[formula]
                    count, left = hits.intersection_cardinality(having), left - having
                    if count == len(hits):
                        division.shared.append(condition)
                    elif count:
                        division.steps.append(Step(condition, count))
            if len(seen) >= most or not (seen and left):
                break
        division.steps = sorted(division.steps, key=lambda step: -step.count)[:most]
        return division

    def _having(self, scope: Scope, hits: BitMap) -> BitMap:
        return hits & scope.documents(Value("has", self.key))

    def _commonest(
        self, scope: Scope, documents: BitMap, asked: str, most: int, hits: int
    ) -> list[str]:
        family = self.family
        rows = sample_of(scope.snapshot, documents)
        values = Counter([value for row in rows for value in row.get(family, ())])
        counts: dict[str, int] = {}
        for value, formula in self.formulas(list(values), asked).items():
            if len(formula) <= _LONGEST_STEP:
                counts[formula] = counts.get(formula, 0) + values[value]
        fewest = 1 if hits <= _FEW_HITS or len(counts) <= most else 2
        common = [formula for formula, count in counts.items() if count >= fewest]
        return sorted(common, key=counts.__getitem__, reverse=True)[: 2 * most]

    def ordered(self, scope: Scope, hits: BitMap, reverse: bool, most: int) -> list[int]:
        return by_value(self.values(scope), hits, reverse, most)

    def values(self, scope: Scope) -> Iterable[Column]:
        return scope.snapshot.columns.all(self.family)

    def formula(self, value: str) -> str:
        """The narrowest that a value entails."""
        return value

    def condition(self, scope: Scope, value: str) -> Node:
        return Value(self.field, self.formula(value))


class NameLogic(SampledLogic):
    """`work/alpha` entails `work`, and both entail `wo*`."""

    def __init__(self, field: str, key: str) -> None:
        super().__init__(field, NAMES, key)

    def documents(self, scope: Scope, formula: str) -> BitMap:
        columns = scope.snapshot.columns
        start = formula[:-1] if formula.endswith("*") else formula.rstrip("/") + "/"
        below = [column.documents for column in columns.starting(self.family, start)]
        return columns.get((self.family, formula)).union(*below)

    def entails(self, formula: str, other: str) -> bool:
        return folded_text(formula).startswith(folded_text(other).rstrip("/") + "/")

    def formulas(self, values: list[str], asked: str) -> dict[str, str]:
        """Each value is cut off at the first level where it has company and would narrow."""
        paths = {value: value.split("/") for value in values if _is_path(value)}
        found = {value: value for value in values}
        if paths:
            depth = asked.count("/") + 1 if asked else 0
            if len(paths) == len(values):
                levels = zip(*paths.values(), strict=False)
                shared = takewhile(lambda level: len(set(level)) == 1, levels)
                depth = max(depth, len(list(shared)))
            tops = {value: "/".join(path[: depth + 1]) for value, path in paths.items()}
            sizes = Counter([tops.get(value, value) for value in values])
            found.update({value: top for value, top in tops.items() if sizes[top] > 1})
        return found

    def wider(self, scope: Scope, formula: str) -> list[Node]:
        return [Value(self.field, formula.rpartition("/")[0])] if _is_path(formula) else []


def _is_path(value: str) -> bool:
    """An address on the web is not."""
    return "/" in value and all(value.split("/"))


class WordLogic(SampledLogic):
    """A value entails each run of its words. The last word of a formula may end in `*`."""

    def __init__(self, field: str, key: str) -> None:
        super().__init__(field, WORDS, key)

    def documents(self, scope: Scope, formula: str) -> BitMap:
        found = scope.snapshot.columns.containing(self.family, self.clues(formula))
        matches = self.matcher(formula)
        return BitMap().union(*[column.documents for column in found if matches(column.value)])

    def clues(self, formula: str) -> list[str]:
        """Some pieces of text that every matching value has."""
        return words(formula) or [formula]

    def matcher(self, formula: str) -> Callable[[str], bool]:
        sought = _spaced(formula)
        if not sought.strip():
            return lambda value: folded_text(value) == folded_text(formula)
        sought = sought.rstrip() if formula.endswith("*") else sought
        return lambda value: sought in _spaced(value)

    def entails(self, formula: str, other: str) -> bool:
        return self.matcher(other)(formula)


def _spaced(text: str) -> str:
    """Its folded words, each between spaces."""
    return f" {folded_text(' '.join(words(text)))} "


class AddressLogic(WordLogic):
    """`Ann Lee <ann@mail.example.org>` entails its address, its domains, and any of its words."""

    def clues(self, formula: str) -> list[str]:
        address = _address(formula)
        return [address] if address[:1] not in ("", "@") else super().clues(formula)

    def matcher(self, formula: str) -> Callable[[str], bool]:
        wanted = _address(formula)
        if wanted.startswith("@"):
            return lambda value: _is_at(value, wanted[1:])
        if formula.endswith(("@", "*")) and wanted:
            return lambda value: _address(value).startswith(wanted)
        if wanted:
            return lambda value: _address(value) == wanted
        sought = [f" {word} " for word in _spaced(formula).split()]
        if not sought:
            return super().matcher(formula)
        if formula.endswith("*"):
            sought[-1] = sought[-1].rstrip()
        if "." in formula and " " not in formula:  # a domain, or else the likes of ann.lee
            domain = folded_text(formula)
            return lambda value: _is_at(value, domain) or _has(value.rsplit("@", 1)[0], sought)
        return lambda value: _has(value, sought)

    def formula(self, value: str) -> str:
        address = _address(value)
        return value if address[:1] in ("", "@") else address

    def wider(self, scope: Scope, formula: str) -> list[Node]:
        address = _address(formula)
        if address.partition("@")[0]:
            domain = address.rpartition("@")[2]
        else:
            domain = "" if " " in formula else formula.partition(".")[2]
        return [Value(self.field, domain)] if "." in domain else []


@lru_cache(maxsize=1 << 14)  # each answer asks for those of hundreds of senders
def _address(text: str) -> str:
    """Folded; empty if the text has none."""
    if "@" not in text:
        return ""
    inner = text.rpartition("<")[2].partition(">")[0].strip().rstrip("*")
    return folded_text(inner) if "@" in inner and " " not in inner else ""


def _is_at(value: str, domain: str) -> bool:
    return _address(value).endswith(("@" + domain, "." + domain))


def _has(text: str, sought: list[str]) -> bool:
    spaced = _spaced(text)
    return all(word in spaced for word in sought)


class IndexedLogic(SampledLogic):
    """A title, author or file name. Their words are in the full-text index, and have no columns."""

    def __init__(self, field: str, text_of: Callable[[Labels], str]) -> None:
        super().__init__(field, WORDS, field)
        self.family = AUTHOR if field == "author" else ""
        self._text_of = text_of

    def _having(self, scope: Scope, hits: BitMap) -> BitMap:
        """The author of a mail is its sender, who is offered as such."""
        having = hits & scope.documents(Value("has", self.key))
        return having - scope.documents(Value("has", "from")) if having else having

    def condition(self, scope: Scope, value: str) -> Node:
        return Words(self.field, tuple(words(value)), "exact", f"{self.field}:{escaped(value)}")

    def formulas(self, values: list[str], asked: str) -> dict[str, str]:
        return {value: value for value in values if words(value)}

    def ordered(self, scope: Scope, hits: BitMap, reverse: bool, most: int) -> list[int]:
        records, documents, keys = scope.snapshot.documents, [], []
        for hit in hits.to_array():
            if text := self._text_of(records.labels(hit)):
                documents.append(hit)
                keys.append(text_order(text))
        places = sorted(range(len(keys)), key=keys.__getitem__)
        return [documents[place] for place in (places[::-1] if reverse else places)[:most]]

    def values(self, scope: Scope) -> Iterable[Column]:
        return ()
