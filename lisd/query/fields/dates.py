# mypyc: compile
"""The logic of dates: a taxonomy of years, months and days, and ranges of those."""

from collections.abc import Iterable, Iterator
from typing import Final

from pyroaring import BitMap

from lisd.model.values import DATES
from lisd.query.fields.logic import Division, Scope, Step, first_of
from lisd.query.fields.numbers import series_of
from lisd.query.fields.taxonomy import Counted, Taxonomy
from lisd.query.language.dates import date_span, span_text
from lisd.query.language.syntax import Node, Value
from lisd.store.columns import Column

_TAKES: Final = "takes 2024, 2024-03, 2024-03-15, today, 30d, >2020 or EARLIER..LATER"
_LATEST: Final = "~"  # sorts after every date, and after all days of one that it is added to


class DateLogic(Taxonomy):
    def __init__(self, field: str, family: str) -> None:
        super().__init__(field, DATES)
        self.family = family

    def problem(self, formula: str) -> str:
        return "" if date_span(formula) else _TAKES

    def documents(self, scope: Scope, formula: str) -> BitMap:
        span = date_span(formula)
        return self._between(scope, "", span[0], span[1]) if span else BitMap()

    def _between(self, scope: Scope, parent: str, first: str, last: str) -> BitMap:
        """Whole years and months where they lie inside the range, and days only at its ends."""
        parts = [BitMap()]
        for date, documents in self.children(scope, parent):
            if first.startswith(date + "/") or last.startswith(date + "/"):
                parts.append(self._between(scope, date, first, last))
            elif first <= date <= last + _LATEST:
                parts.append(documents)
        return BitMap.union(*parts)

    def entails(self, formula: str, other: str) -> bool:
        inner, outer = date_span(formula), date_span(other)
        if inner is None or outer is None:
            return False
        return outer[0] <= inner[0] and inner[1] + _LATEST <= outer[1] + _LATEST

    def divide(self, scope: Scope, hits: BitMap, asked: str, most: int) -> Division:
        """The newest come first. With too many to list, neighbours join into ranges."""
        shared, partial = self.descend(scope, hits)
        if len(partial) == 1 and not shared:  # the few that have the field are of one year
            partial = self.descend(scope, hits & partial[0][1].documents)[1] or partial
        partial.sort(key=lambda entry: entry[1].value, reverse=True)
        steps = []
        for run in _runs(partial, most):
            count = run[0][0]
            if len(run) > 1:
                count = hits.intersection_cardinality(BitMap.union(*[c.documents for _, c in run]))
            if count < len(hits):
                formula = span_text(run[-1][1].value, run[0][1].value)
                steps.append(Step(Value(self.field, formula), count))
        return Division([self.condition(scope, date) for date in shared[-1:]], steps)

    def wider(self, scope: Scope, formula: str) -> list[Node]:
        """Days become their months, and months their years. Years gain their neighbours."""
        span = date_span(formula)
        if span is None:
            return []
        first, last = span
        if finest := max(first.count("/"), last.count("/")):
            first, last = ["/".join(end.split("/")[:finest]) for end in span]
        else:
            more = int(last) - int(first) + 1 if first and last else 1
            first = first and f"{max(int(first) - more, 1):04}"
            last = last and f"{min(int(last) + more, 9999):04}"
        return [Value(self.field, span_text(first, last))]

    def ordered(self, scope: Scope, hits: BitMap, reverse: bool, most: int) -> list[int]:
        return first_of(self._days(scope, hits, "", reverse), most)

    def _days(self, scope: Scope, hits: BitMap, parent: str, reverse: bool) -> Iterator[list[int]]:
        """Within a day, mail is in the order of its time."""
        level = self.children(scope, parent)
        for date, documents in level[::-1] if reverse else level:
            if not (here := hits & documents):
                continue
            if date.count("/") < 2:
                yield from self._days(scope, here, date, reverse)
            else:
                timed = series_of(scope.snapshot, "time").among(here).ordered(False, len(here))
                day = timed + list(here - BitMap(timed))
                yield day[::-1] if reverse else day

    def values(self, scope: Scope) -> Iterable[Column]:
        return self.children(scope, "")

    def condition(self, scope: Scope, value: str) -> Node:
        return Value(self.field, span_text(value, value))


def _runs(dates: list[Counted], most: int) -> list[list[Counted]]:
    """At most so many runs of neighbours, made by joining the two with the fewest hits."""
    runs, sizes = [[date] for date in dates], [count for count, _ in dates]
    while len(runs) > max(most, 1):
        pairs = [sizes[at] + sizes[at + 1] for at in range(len(sizes) - 1)]
        at = pairs.index(min(pairs))
        runs[at] += runs.pop(at + 1)
        sizes[at] += sizes.pop(at + 1)
    return runs[:most]
