"""The lines of a book that are not its prose: running heads, tables of contents and indexes."""

import re
from collections import Counter

_EDGE = 2  # lines at the top and at the bottom of a page
_REPEATS = 3  # pages on which a line must recur
_LONGEST_HEAD = 150
_NO_DIGITS = str.maketrans("", "", "0123456789")
_EDGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_LEADERS = (". . . .", ".....", "· · ·")
# The share of lines that end in a page number, and their least count, on a page of contents.
# An index has fewer, as its long entries wrap.
_LISTING_SHARE, _LISTING_LINES = 0.5, 8
_REFERENCE = re.compile(r"[^\W\d]\S*(?:,| ?\.)? \d{1,4}(?:(?:, ?|[–-])\d{1,4})*$")


def furniture(pages: list[list[str]]) -> list[set[int]]:
    """For each page, the indexes of such lines."""
    edges = [_edges(lines) for lines in pages]
    counts = Counter(shape for edge in edges for shape in set(map(_shape, edge.values())))
    numbers = [set().union(*map(_numbers, edge.values())) for edge in edges]
    found = []
    for page, (lines, edge) in enumerate(zip(pages, edges, strict=True)):
        # A head that names a short section recurs too seldom, but it carries the page's number.
        expected = {n + 1 for n in numbers[page - 1]} if page else set()
        expected &= {n - 1 for n in numbers[page + 1]} if page + 1 < len(pages) else expected
        heads = {
            index
            for index, line in edge.items()
            if counts[_shape(line)] >= _REPEATS or not expected.isdisjoint(_numbers(line))
        }
        found.append(heads | _listed(lines))
    return found


def _edges(lines: list[str]) -> dict[int, str]:
    """On a page of few lines, such as a slide, those are all that it says."""
    indexes = range(len(lines) if len(lines) > 2 * _EDGE else 0)
    edge = (*indexes[:_EDGE], *indexes[-_EDGE:])
    return {index: lines[index].strip() for index in edge if len(lines[index]) < _LONGEST_HEAD}


def _shape(line: str) -> str:
    return line.translate(_NO_DIGITS).strip()


def _numbers(line: str) -> set[int]:
    return set(map(int, _EDGE_NUMBER.findall(line)))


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
    return any(leader in line for leader in _LEADERS)
