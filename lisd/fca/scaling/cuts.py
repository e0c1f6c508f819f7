"""Where to cut a range of numbers or dates."""

import datetime
from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate
from math import isinf, nextafter
from typing import Any

from lisd.model.rounding import roundest


def quantile_cuts(counts: Mapping[Any, int], parts: int) -> list[Any]:
    """The lower ends of all parts but the first. Equal values stay together, so some may merge."""
    values = sorted(counts)
    if len(values) <= parts:
        return values[1:]
    *below, total = accumulate(counts[value] for value in values)  # objects before each gap
    gaps = set()
    for part in range(1, parts):
        wanted = total * part / parts
        after = min(bisect_left(below, wanted), len(below) - 1)
        nearer_before = after and wanted - below[after - 1] < below[after] - wanted
        gaps.add(after - 1 if nearer_before else after)
    return [_roundest(values[gap], values[gap + 1]) for gap in sorted(gaps)]


def _roundest(low: Any, high: Any) -> Any:
    """The simplest value above `low` and up to `high`, so that it cuts where `high` does."""
    if isinstance(high, datetime.date):
        firsts = high.replace(month=1, day=1), high.replace(day=1)
        return next((first for first in firsts if first > low), high)
    return high if isinf(low) or isinf(high) else roundest(nextafter(low, high), high)
