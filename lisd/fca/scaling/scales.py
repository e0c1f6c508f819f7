"""The scales. Each turns one column into attributes, such as `weight ≥ 3.5`."""

import datetime
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from lisd.fca.errors import ContextError
from lisd.fca.scaling.cuts import quantile_cuts
from lisd.fca.scaling.notations import MARKS
from lisd.fca.scaling.reading import Value, Variable, shown

ORDERED = ("ordinal", "interordinal", "intervals", "quantile")
KINDS = ("nominal", *ORDERED, "yes-no", "names", "skip")
PARTS = 3  # low, middle and high: with more, rules lose their support and diagrams their shape
STEPS = 10  # an ordinal scale has a step for each of so many values, and past that for quartiles


@dataclass(frozen=True)
class Scale:
    """`marks` are the cuts, the categories in order, or the number of quantiles."""

    kind: str
    marks: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ContextError(f"there is no scale {self.kind!r}; choose from {', '.join(KINDS)}")
        if self.marks and self.kind not in ORDERED:
            raise ContextError(f"the scale {self.kind} takes nothing after its name")
        if self.kind == "quantile" and not 2 <= self.parts <= 1000:
            raise ContextError("quantile takes a number of parts from 2 to 1000, as in quantile:4")

    @classmethod
    def parse(cls, text: str) -> "Scale":
        """From `ordinal`, `quantile:4`, `intervals:18,65` or `ordinal:small,medium,large`."""
        kind, _, marks = text.partition(":")
        return cls(kind.strip().lower(), tuple(filter(None, map(str.strip, marks.split(",")))))

    @property
    def parts(self) -> int:
        written = ",".join(self.marks) or str(PARTS)
        return int(written) if written.isdecimal() else 0


class Condition(NamedTuple):
    """What an attribute asks of a value: to be `equal`, or from `low` on and below `high`."""

    equal: Value | None = None
    low: Value | None = None
    high: Value | None = None

    def name(self, variable: Variable) -> str:
        def written(value: Value) -> str:
            gap = "" if variable.unit in ("", "%") else " "
            return shown(value) + gap + variable.unit

        heading = variable.heading
        if self.equal is not None:
            return f"{heading} = {written(self.equal)}"
        if self.low is not None and self.high is not None:
            return f"{written(self.low)} ≤ {heading} < {written(self.high)}"
        if self.low is not None:
            return f"{heading} ≥ {written(self.low)}"
        return heading if self.high is None else f"{heading} < {written(self.high)}"


def conditions(variable: Variable, scale: Scale) -> dict[Condition, list[int]]:
    """The scale's attributes in order, each with the objects that have it."""
    if scale.kind == "yes-no":
        return {Condition(): _saying_yes(variable)}
    having: dict[Any, list[int]] = defaultdict(list)
    for obj, values in enumerate(variable.values):
        for value in values:
            having[value].append(obj)
    if scale.kind == "nominal" or not having:
        return {Condition(equal=value): having[value] for value in sorted(having)}

    cuts = _levels(variable, scale)[1:] if variable.is_text else _cuts(variable, scale)
    parts: list[list[int]] = [[] for _ in range(len(cuts) + 1)]
    for value, objects in having.items():
        part = scale.marks.index(value) if variable.is_text else bisect_right(cuts, value)
        parts[part] += objects
    if not cuts:
        return {Condition(equal=next(iter(having))): parts[0]}
    if scale.kind in ("intervals", "quantile"):
        bounds = zip([None, *cuts], [*cuts, None], parts, strict=True)
        return {Condition(low=low, high=high): objects for low, high, objects in bounds}
    found = {}
    for i, cut in enumerate(cuts, 1):
        if scale.kind == "interordinal":
            found[Condition(high=cut)] = [obj for part in parts[:i] for obj in part]
        found[Condition(low=cut)] = [obj for part in parts[i:] for obj in part]
    return found


def _saying_yes(variable: Variable) -> list[int]:
    for value in variable.counts:
        if shown(value).lower() not in MARKS:
            raise ContextError(f"{shown(value)!r} under {variable.heading!r} is neither yes nor no")
    marks = ([MARKS[shown(value).lower()] for value in values] for values in variable.values)
    return [obj for obj, said in enumerate(marks) if any(said)]


def _levels(variable: Variable, scale: Scale) -> list[Any]:
    for value in variable.counts:
        if value not in scale.marks:
            raise ContextError(
                f"{value!r} under {variable.heading!r} has no place in an order; "
                "list all categories, lowest first, as in ordinal:small,medium,large"
            )
    if len(set(scale.marks)) < len(scale.marks):
        raise ContextError(f"a category of {variable.heading!r} is listed twice")
    return list(scale.marks)


def _cuts(variable: Variable, scale: Scale) -> list[Any]:
    counts = variable.counts
    if scale.kind == "quantile" or (scale.kind == "intervals" and not scale.marks):
        return quantile_cuts(counts, scale.parts)
    if not scale.marks:
        return quantile_cuts(counts, STEPS if len(counts) <= STEPS else 4)
    dated = isinstance(next(iter(counts)), datetime.date)
    try:
        return sorted(set(map(datetime.date.fromisoformat if dated else float, scale.marks)))
    except ValueError:
        example = "2020-01-01,2024-07-01" if dated else "2,3.5"
        raise ContextError(
            f"write the cuts of {variable.heading!r} as in {scale.kind}:{example}"
        ) from None
