"""A query's answer, as people read it."""

from itertools import groupby

from lisd.query.results import Answer, Hit, Way
from lisd_cli.output import plural, safe, short_path, styled, width, write, write_row

HEADINGS = {
    "topic": "Topics",
    "tag": "Tags",
    "folder": "Folders",
    "type": "Types",
    "date": "Dates",
    "language": "Languages",
}


def write_answer(answer: Answer) -> None:
    write(styled(plural(answer.count, "document"), "bold"))
    for hit in answer.documents:
        write()
        write_hit(hit)
    if answer.refinements or answer.broader or answer.shared or answer.blame:
        write()
    write_row("Fails on", [(condition, "") for condition in answer.blame])
    _write_ways("Respelt", answer.respellings)
    write_row("All have", [(condition, "") for condition in answer.shared])
    for kind, steps in groupby(answer.refinements, lambda refinement: refinement.kind):
        items = [(" = ".join([s.add, *s.also]), f"({s.count:,})") for s in steps]
        write_row(HEADINGS[kind], items)
    _write_ways("Broader", answer.broader)
    _write_ways("Nearby", answer.nearby)


def _write_ways(label: str, ways: tuple[Way, ...]) -> None:
    write_row(label, [(way.query or "everything", f"({way.count:,})") for way in ways])


def write_hit(hit: Hit) -> None:
    room = width() - 2
    write(
        "  " + styled(hit.title if len(hit.title) <= room else hit.title[: room - 1] + "…", "bold")
    )
    tags = "  " + styled(", ".join(hit.tags), "dim") if hit.tags else ""
    write("  " + styled(short_path(hit.path, hit.part), "link") + tags)
    start = 0
    while start < len(hit.snippet):
        end = start + room
        if end < len(hit.snippet):
            end = hit.snippet.rfind(" ", start + 1, end + 1) + 1 or end
        write("  " + _highlighted(hit, start, end).rstrip())
        start = end


def _highlighted(hit: Hit, start: int, end: int) -> str:
    pieces = []
    for first, last in hit.highlights:
        first, last = max(first, start), min(last, end)
        if first < last:
            pieces += [safe(hit.snippet[start:first]), styled(hit.snippet[first:last], "match")]
            start = last
    return "".join(pieces) + safe(hit.snippet[start:end])
