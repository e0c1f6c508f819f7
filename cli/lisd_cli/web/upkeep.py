"""The screens for keeping a library in order: review, duplicates and status."""

from starlette.responses import PlainTextResponse, RedirectResponse, Response
from xxhash import xxh3_64_hexdigest

from lisd.library import Library
from lisd_cli.problems import problem_lines, why_no_ocr
from lisd_cli.web.parameters import Parameters, url
from lisd_cli.web.rendering import Paging, Screen

_PATIENCE = 1.5  # seconds for the backlog to be judged, before its progress is shown instead
_PROPOSALS = 100  # on a page, and so accepted at once
_LINES = 200  # of the status's lists, on a page


def version_of(library: Library) -> str:
    return xxh3_64_hexdigest(repr(library.version).encode())


def version(library: Library, parameters: Parameters) -> Response:
    return PlainTextResponse(version_of(library))


def review(library: Library, parameters: Parameters) -> Screen | Response:
    """Entering it renews the suggestions. While a tag is chosen, they stay as they are."""
    tag = parameters.text("tag")
    backlog = library.review.backlog(renew=not tag, patience=_PATIENCE)
    if backlog.tags and not tag:
        return RedirectResponse(url("/review", tag=next(iter(backlog.tags))), 303)
    proposals = backlog.tags.get(tag, [])
    paging = Paging.at(parameters.number("offset"), len(proposals), _PROPOSALS)
    return Screen(
        "review",
        backlog=backlog,
        tag=tag,
        proposals=proposals[paging.offset : paging.end],
        paging=paging,
        tagged=library.count("is:tagged"),
        untagged=library.count("is:untagged"),
    )


def duplicates(library: Library, parameters: Parameters) -> Screen:
    query = parameters.text("q")
    groups = library.duplicates(query)
    paging = Paging.at(parameters.number("offset"), len(groups))
    return Screen(
        "duplicates",
        query=query,
        trail=library.trail(query),
        groups=groups[paging.offset : paging.end],
        documents=sum(len(group.paths) for group in groups),
        paging=paging,
        is_empty=not library.count(),
    )


def status(library: Library, parameters: Parameters) -> Screen:
    found = library.status()
    lines = problem_lines(found.skipped)
    paging = Paging.at(parameters.number("offset"), len(lines), _LINES)
    return Screen(
        "status",
        status=found,
        absent={folder.path: folder.reason for folder in found.unavailable},
        left_out=lines[paging.offset : paging.end],
        paging=paging,
        in_part=problem_lines(found.abridged),
        why_no_ocr=why_no_ocr() if found.unread and not found.ocr else "",
        most=_LINES,
    )
