"""The lines of a book that are not its prose: running heads, tables of contents and indexes."""

import re
from collections import Counter

_EDGE = 2  # lines at the top and at the bottom of a page
_REPEATS = 3  # pages on which a line must recur
_LONGEST_HEAD = 150
_DIGITS = re.compile(r"[0-9]+")
# The share of lines that end in a page number, and their least count, on a page of contents.
# An index has fewer, as its long entries wrap.
_LISTING_SHARE, _LISTING_LINES = 0.5, 8
_REFERENCE = re.compile(r"[^\W\d]\S*(?:,| ?\.)? \d{1,4}(?:(?:, ?|[–-])\d{1,4})*$")


def furniture(pages: list[list[str]]) -> list[set[int]]:
    """For each page, the indexes of such lines."""
    edges = [_edges(lines) for lines in pages]
    shapes = [{index: _shape(line) for index, line in edge.items()} for edge in edges]
    shape_counts = Counter(shape for page in shapes for shape in set(page.values()))
    # A head that names a short section recurs too seldom, but it carries the page's number, which
    # differs from the page's place by as much as on most other pages.
    shifts = [
        {index: {number - place for number in _numbers(line)} for index, line in edge.items()}
        for place, edge in enumerate(edges)
    ]
    shift_counts = Counter(shift for page in shifts for shift in set().union(*page.values()))
    least = max(_REPEATS, len(pages) // 10)
    usual = {shift for shift, count in shift_counts.items() if count >= least}
    return [
        _listed(lines)
        | {
            index
            for index, shape in shapes[place].items()
            if shape_counts[shape] >= _REPEATS or not usual.isdisjoint(shifts[place][index])
        }
        for place, lines in enumerate(pages)
    ]


def _edges(lines: list[str]) -> dict[int, str]:
    """On a page of few lines, such as a slide, those are all that it says."""
    indexes = range(len(lines) if len(lines) > 2 * _EDGE else 0)
    edge = (*indexes[:_EDGE], *indexes[-_EDGE:])
    return {index: lines[index].strip() for index in edge if len(lines[index]) < _LONGEST_HEAD}


def _shape(line: str) -> str:
    return _DIGITS.sub("", line).strip()


def _numbers(line: str) -> set[int]:
    ends = line.partition(" ")[0], line.rpartition(" ")[2]
    return {int(word) for word in ends if word.isdecimal()}


def _listed(lines: list[str]) -> set[int]:
    numbered = [index for index, line in enumerate(lines) if line[-1:].isdigit()]
    if len(numbered) >= max(_LISTING_LINES, _LISTING_SHARE * len(lines)):
        references = sum(
            _has_leader(lines[index]) or bool(_REFERENCE.search(lines[index][-60:]))
            for index in numbered
        )
        if references >= _LISTING_SHARE * len(lines):
            return set(range(len(lines)))
    return {index for index in numbered if _has_leader(lines[index])}


def _has_leader(line: str) -> bool:
    return ". . . ." in line or "....." in line or "· · ·" in line
