"""The map and the search."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from starlette.responses import RedirectResponse, Response

from lisd.library import Library
from lisd.query.navigation.histograms import Bar
from lisd.query.results import Answer, Refinement
from lisd_cli.answers import heading
from lisd_cli.web import diagram
from lisd_cli.web.parameters import Parameters, url
from lisd_cli.web.rendering import PAGE_SIZE, Paging, Screen
from lisd_cli.web.treemap import squarified

_SHAPES = {"wide": 16 / 8, "tall": 4 / 9}  # of the map; the stylesheet shows one of them
_ORDERS = {"": "Best first", "-date": "Newest first", "date": "Oldest first", "title": "By title"}


class FieldWays(NamedTuple):
    """The refinements of one field."""

    heading: str
    steps: list[Refinement]
    bars: list[Bar]


def home(library: Library, parameters: Parameters) -> Screen | Response:
    """Scripts and browsers' search keywords rely on `/?q=QUERY` showing the hits."""
    return (search if parameters.text("q") else subjects)(library, parameters)


def subjects(library: Library, parameters: Parameters) -> Screen:
    query = parameters.text("q")
    outline, trail = library.map(query), library.trail(query)
    counts = [subject.count for subject in outline.subjects]
    around = library.surroundings(query)
    return Screen(
        "map",
        query=query,
        outline=outline,
        trail=trail,
        outside=next((part for part in reversed(trail) if part.field == "subject"), None),
        layouts={name: squarified(counts, aspect) for name, aspect in _SHAPES.items()},
        around=around,
        rows=diagram.rows(around) if around else [],
        is_empty=not library.count(),
    )


def zoom(library: Library, parameters: Parameters) -> Response:
    """Into a subject's own map or, if it is not divided, its documents."""
    query = parameters.text("q")
    is_divided = len(library.map(query).subjects) > 1
    return RedirectResponse(url("/map" if is_divided else "/search", q=query), 303)


def step(library: Library, parameters: Parameters) -> Response:
    """A link leads here, since writing the queries of all ways on would slow down each search."""
    left_out = parameters.text("not")
    condition = left_out or parameters.text("and")
    query = library.narrowed(parameters.text("q"), condition, negated=bool(left_out))
    return RedirectResponse(url("/search", q=query, sort=parameters.text("sort")), 303)


def search(library: Library, parameters: Parameters) -> Screen | Response:
    query, sort = parameters.text("q"), parameters.text("sort")
    if parameters.text("typing"):
        query = library.unfinished(query)
    offset = parameters.number("offset") or 0
    answer = library.query(
        query,
        limit=PAGE_SIZE + 1,  # copies are folded, so only this tells whether a page follows
        sort=sort.removeprefix("-") or None,
        reverse=sort.startswith("-"),
        offset=offset,
        fold=True,
    )
    if offset and not answer.documents:
        return RedirectResponse(url("/search", q=query, sort=sort), 303)
    hits = answer.documents[:PAGE_SIZE]
    ways, around = list(_ways(library, answer)), library.surroundings(query)
    return Screen(
        "search",
        query=query,
        sort=sort,
        orders=_orders(ways, sort),
        answer=answer,
        hits=hits,
        paging=Paging(offset, PAGE_SIZE, offset + len(answer.documents)),
        pictured={hit.address for hit in hits if library.page_images.exist_for(hit.address)},
        trail=library.trail(query),
        ways=ways,
        around=around,
        rows=diagram.rows(around) if around else [],
        is_empty=not (answer.count or library.count()),
    )


def _ways(library: Library, answer: Answer) -> Iterator[FieldWays]:
    for (kind, field), group in groupby(answer.refinements, lambda step: (step.kind, step.field)):
        steps = list(group)
        bars = library.histogram(field, answer.query) if kind in ("date", "field") else []
        yield FieldWays(heading(steps[0]), steps, bars)


def _orders(ways: list[FieldWays], current: str) -> dict[str, str]:
    """The usual ones, and those of the fields that divide these hits."""
    orders = dict(_ORDERS)
    for title, steps, _ in ways:
        if steps[0].kind == "field":
            field = steps[0].field
            orders |= {field: f"{title}, ascending", f"-{field}": f"{title}, descending"}
    orders.setdefault(current, current)
    return orders
