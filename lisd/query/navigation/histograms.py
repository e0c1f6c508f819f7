"""How a query's hits are spread over a field's dates or numbers."""

import math
from calendar import monthrange
from dataclasses import dataclass
from itertools import pairwise

from pyroaring import BitMap

from lisd.query.fields.dates import DateLogic
from lisd.query.fields.numbers import NumberLogic, series_of
from lisd.query.language.dates import span_text
from lisd.query.language.numbers import Interval, interval, interval_text
from lisd.query.language.syntax import Node, Value, conditions, to_text
from lisd.query.search.evaluate import Evaluator

_MOST_DATES = 36  # bars: a month of days, or three years of months
_MOST_RANGES = 20
_SKEWED = 50  # from this ratio of the greatest number to the middle one, bars widen as 1, 2, 5, 10
_DECADES = 6  # of such bars; the first takes all that is smaller
_SAMPLE = 30  # values, by which the bars are chosen
_ROUND = 1, 2, 5


@dataclass(frozen=True, slots=True)
class Bar:
    """Adding `add` to the query leaves `count` hits, which may be none."""

    add: str
    count: int
    first: str  # the least value that it stands for, as queries write it
    last: str


def histogram(evaluator: Evaluator, node: Node, name: str) -> list[Bar]:
    """Ascending and without gaps. Empty for a field of another kind, or with only one bar."""
    field, hits = evaluator.fields.get(name), evaluator.documents(node)
    logic = field.logics[0] if field else None
    formulas: list[str] = []
    if isinstance(logic, DateLogic):
        formulas = _dates(evaluator, logic, hits)
    elif field and isinstance(logic, NumberLogic):
        parts = [p for p in conditions(node) if isinstance(p, Value) and p.field == field.name]
        asked = interval(parts[-1].value) if parts else None
        formulas = _numbers(evaluator, field.key, hits, asked or (-math.inf, math.inf))
    if field is None or len(formulas) < 2:
        return []
    return [
        Bar(
            to_text(step := Value(field.name, formula)),
            hits.intersection_cardinality(evaluator.documents(step)),
            formula.partition("..")[0],
            formula.rpartition("..")[2],
        )
        for formula in formulas
    ]


def _dates(evaluator: Evaluator, logic: DateLogic, hits: BitMap) -> list[str]:
    """Days, months or years: the finest of which there are not too many."""

    def used(parent: str) -> list[str]:
        columns = logic.children(evaluator, parent)
        return [date for date, documents in columns if hits.intersect(documents)]

    if not (found := used("")):
        return []
    dates = [f"{year:04}" for year in range(int(min(found)), int(max(found)) + 1)]
    for _ in ("months", "days"):
        first, last = min(used(dates[0])), max(used(dates[-1]))
        finer = [part for date in dates for part in _parts(date) if first <= part <= last]
        if len(finer) > _MOST_DATES:
            break
        dates = finer
    size = math.ceil(len(dates) / _MOST_DATES)
    runs = [dates[start : start + size] for start in range(0, len(dates), size)]
    return [span_text(run[0], run[-1]) for run in runs]


def _parts(date: str) -> list[str]:
    """A year's months, or a month's days."""
    year, _, month = date.partition("/")
    count = monthrange(int(year), int(month))[1] if month else 12
    return [f"{date}/{number:02}" for number in range(1, count + 1)]


def _numbers(evaluator: Evaluator, key: str, hits: BitMap, asked: Interval) -> list[str]:
    """A hit's values outside the range that was asked for are not what is being narrowed."""
    series = series_of(evaluator.snapshot, key).among(hits).within(*asked)
    values = series.sample(_SAMPLE) if len(series) else []
    if len(values) < 2 or math.isinf(values[-1] - values[0]):
        return []
    in_bytes = key == "size"
    apart = series.is_whole() and not in_bytes  # then 10..19 is followed by 20..29
    is_skewed = values[0] >= 0 and values[-1] > _SKEWED * max(values[len(values) // 4], apart)
    edges = _widening(values, apart) if is_skewed else _even(values[0], values[-1], apart)
    ranges = [(max(low, asked[0]), min(high - apart, asked[1])) for low, high in pairwise(edges)]
    return [interval_text(low, high, in_bytes) for low, high in ranges if low <= high]


def _even(least: float, greatest: float, whole: bool) -> list[float]:
    """Round edges at equal distances. The last is above the greatest value."""
    finest = max((greatest - least) / (_MOST_RANGES - 2), whole, math.ulp(0))
    start = math.floor(math.log10(finest))
    digit, exponent = next(
        (d, e) for e in (start, start + 1) for d in _ROUND if _decimal(d, e) >= finest
    )
    width = _decimal(digit, exponent)
    first, last = math.floor(least / width), math.floor(greatest / width)
    # Division may be off by one, so the edges themselves decide where the bars start and end.
    edges = [_decimal(digit * step, exponent) for step in range(first - 1, last + 3)]
    return _around(edges, least, greatest)


def _widening(values: list[float], whole: bool) -> list[float]:
    top = math.floor(math.log10(values[-1]))
    bottom = top - _DECADES + 1
    exponents = range(max(bottom, 0) if whole else bottom, top + 2)
    edges = [_decimal(digit, exponent) for exponent in exponents for digit in _ROUND]
    return _around([0.0, *edges], values[0], values[-1])


def _around(edges: list[float], least: float, greatest: float) -> list[float]:
    """Those from the last that is not above the least value to the first above the greatest."""
    low = max((edge for edge in edges if edge <= least), default=least)
    high = min((edge for edge in edges if edge > greatest), default=math.inf)
    return sorted({low, high, *(edge for edge in edges if low < edge < high)})


def _decimal(digits: int, exponent: int) -> float:
    """The very float that a query's `0.3` is read as, which 3 * 0.1 is not."""
    return float(f"{digits}e{exponent}")
