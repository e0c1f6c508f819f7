"""A query's answer, as people read it."""

import re
from itertools import accumulate, groupby

from lisd.query.language.syntax import OWN
from lisd.query.results import Answer, Hit, Refinement, Way
from lisd_cli.output import plural, safe, short_path, styled, width, write, write_row

_HEADINGS = {
    "subject": "Subjects",
    "topic": "Topics",
    "tag": "Tags",
    "folder": "Folders",
    "type": "Types",
    "date": "Dates",
    "language": "Languages",
    "rest": "Rest",
}
_LONGEST_HEADING = 11  # characters, as `write_row` indents by one more
_FEWEST_TAGS = 3


def heading(step: Refinement) -> str:
    """Each field has its own."""
    return _HEADINGS.get(step.kind) or step.field.removeprefix(OWN).capitalize()


def with_twins(step: Refinement, room: int) -> str:
    """Conditions with the very same hits are named as far as they fit on one row."""
    names = accumulate(step.also, lambda name, twin: f"{name} = {twin}", initial=step.add)
    return max((name for name in names if len(name) <= room), key=len, default=step.add)


def _room(count: int) -> int:
    """For a way on, between its heading and its count."""
    return width() - (_LONGEST_HEADING + 1) - len(f" ({count:,})")


def write_answer(answer: Answer) -> None:
    write(styled(plural(answer.count, "document"), "bold"))
    for hit in answer.documents:
        write()
        write_hit(hit)
    write_ways(answer)


def write_ways(answer: Answer) -> None:
    if answer.refinements or answer.broader or answer.shared or answer.blame:
        write()
    write_row("Fails on", [(condition, "") for condition in answer.blame])
    _write_queries("Respelt", answer.respellings)
    write_row("All have", [(condition, "") for condition in answer.shared])
    for (kind, _), group in groupby(answer.refinements, lambda step: (step.kind, step.field)):
        steps = list(group)
        label = heading(steps[0])
        label = label if len(label) <= _LONGEST_HEADING else label[: _LONGEST_HEADING - 1] + "…"
        if kind == "rest":
            _write_long(label, steps[0].add, steps[0].count)
        else:
            write_row(label, [(with_twins(s, _room(s.count)), f"({s.count:,})") for s in steps])
    _write_queries("Broader", answer.broader)
    _write_queries("Nearby", answer.nearby)


def _write_queries(label: str, ways: tuple[Way, ...]) -> None:
    for is_long, group in groupby(ways, lambda way: len(way.query) > _room(way.count)):
        if is_long:
            for way in group:
                _write_long(label, way.query, way.count)
                label = ""
        else:
            write_row(label, [(way.query or "everything", f"({way.count:,})") for way in group])
            label = ""


def _write_long(label: str, query: str, count: int) -> None:
    """Wrapped between its conditions."""
    *first, last = re.findall(r"""(?:"(?:[^"\\]|\\.)*"|\S)+""", query)
    write_row(label, [*((piece, "") for piece in first), (last, f"({count:,})")], gap=" ")


def copies_note(hit: Hit) -> str:
    return "+1 copy" if hit.copies == 1 else f"+{hit.copies:,} copies"


def _fitting(tags: tuple[str, ...], room: int) -> str:
    """All of them, or as many as fit beside the number of the others, and at least three."""
    shown = len(tags)
    while True:
        others = [f"+{len(tags) - shown}"] if shown < len(tags) else []
        if len(text := ", ".join([*tags[:shown], *others])) <= room or shown <= _FEWEST_TAGS:
            return text
        shown = max(min(shown - 1, room), _FEWEST_TAGS)


def write_hit(hit: Hit) -> None:
    room = width() - 2
    write(
        "  " + styled(hit.title if len(hit.title) <= room else hit.title[: room - 1] + "…", "bold")
    )
    path, notes = (
        short_path(hit.path, hit.part),
        [hit.where, copies_note(hit) if hit.copies else ""],
    )
    notes.append(_fitting(hit.tags, room - len("  ".join([path, *filter(None, notes), ""]))))
    write("  ".join(["", styled(path, "link"), *(styled(note, "dim") for note in notes if note)]))
    start = 0
    while start < len(hit.snippet):
        end = start + room
        if end < len(hit.snippet):
            end = hit.snippet.rfind(" ", start + len("… "), end + 1) + 1 or end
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
