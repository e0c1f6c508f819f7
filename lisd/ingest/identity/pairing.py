"""Pairing marks with documents, one to one, by a series of ever weaker clues."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from lisd.model.marks import Marks, Place, Trace

_MOST_COMPARISONS = 10_000  # within one group. A clue that so many share tells nothing.


class Sighting(NamedTuple):
    """A document that is present."""

    place: Place
    trace: Trace  # without a sketch
    is_new: bool  # it has just been read, or has just come to this address


Clue = Callable[[Place, Trace], Hashable | None]
"""Marks and a document fit if it gives the same for both, and not None."""

Score = Callable[[Marks, Sighting], float]


def same_file(place: Place, trace: Trace) -> Hashable | None:
    """An inode alone is no proof, since it is given out again at once."""
    return (trace.inode, trace.modified) if trace.inode else None


def same_address(place: Place, trace: Trace) -> Hashable:
    return place.address


def both(one: Clue, other: Clue) -> Clue:
    def clue(place: Place, trace: Trace) -> Hashable | None:
        keys = one(place, trace), other(place, trace)
        return None if None in keys else keys

    return clue


def tails(known: Iterable[Marks]) -> list[Clue]:
    """That two addresses end in the same names: the more names, the earlier."""

    def tail(length: int) -> Clue:
        return lambda place, _: (*place.path.split(b"/")[-length:], place.part)

    longest = max((marks.place.path.count(b"/") for marks in known), default=0)
    return [tail(length) for length in range(longest, 0, -1)]


def pair(
    known: Sequence[Marks],
    seen: Sequence[Sighting],
    clues: Iterable[Clue],
    score: Score | None = None,
) -> Iterator[tuple[Marks, Sighting]]:
    """Among those that share a clue, the best positive score wins, or else the given order."""
    for clue in clues:
        if not (known and seen):
            return
        groups: dict[Hashable, tuple[list[Marks], list[Sighting]]] = defaultdict(lambda: ([], []))
        for marks in known:
            groups[clue(marks.place, marks.trail.trace)][0].append(marks)
        for sighting in seen:
            groups[clue(sighting.place, sighting.trace)][1].append(sighting)
        groups.pop(None, None)
        found = [
            match
            for ours, theirs in groups.values()
            for match in (_best(ours, theirs, score) if score else zip(ours, theirs, strict=False))
        ]
        yield from found
        used, served = {marks.place for marks, _ in found}, {one.place for _, one in found}
        known = [marks for marks in known if marks.place not in used]
        seen = [sighting for sighting in seen if sighting.place not in served]


def _best(
    known: list[Marks], seen: list[Sighting], score: Score
) -> Iterator[tuple[Marks, Sighting]]:
    if len(known) * len(seen) > _MOST_COMPARISONS:
        return
    scored = [(score(marks, one), marks, one) for marks in known for one in seen]
    used: set[Place] = set()
    served: set[Place] = set()
    for points, marks, one in sorted(scored, key=lambda match: -match[0]):
        if points > 0 and marks.place not in used and one.place not in served:
            used.add(marks.place)
            served.add(one.place)
            yield marks, one
