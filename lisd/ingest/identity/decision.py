"""Who gets which marks: a pure function of what was known and what is seen.

The evidence is weighed in this order, and docs/tags.md tells the same for users.

1. Equal content, wherever it lies.
2. A version of the marked text, at the same address.
3. A version elsewhere, if the inode or the name agrees too.
4. Anything that has overwritten the marked file, as a loan that ends if the old content turns up.

Marks that pass on by anything less than a rename stay behind, retired, so that no guess ever takes
them from their content. Marks that fit nothing wait.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from lisd.ingest.identity.likeness import Likeness
from lisd.ingest.identity.pairing import Clue, Sighting, both, pair, same_address, same_file, tails
from lisd.model.marks import NOTHING, Loan, Marks, Place, Said, State, Trail, joined
from lisd.model.signs import name_sign

KEPT_VERSIONS = 20  # retired marks at one address, besides those of content that the user marked


class Witness(Protocol):
    """The facts that are too costly to gather before they are asked for."""

    def likeness(self, marks: Marks, sighting: Sighting) -> Likeness: ...

    def sketch(self, sighting: Sighting) -> bytes: ...

    def is_vacant(self, place: Place) -> bool:
        """Whether its address has been seen empty, as against being out of sight."""


class Verdict(NamedTuple):
    events: list[Marks]
    unproven: list[Marks]  # those whose file was not found, so that a wider look may tell more


def decide(known: Sequence[Marks], seen: Sequence[Sighting], witness: Witness, now: int) -> Verdict:
    """`seen` must hold every present document that is at the place of some `known` marks."""
    case = _Case(known, seen, witness, now)
    case.match_equal_content()
    case.match_edits()
    case.match_moved_edits()
    case.match_overwrites()
    case.end_loans()
    return case.verdict()


class _Case:
    def __init__(
        self, known: Sequence[Marks], seen: Sequence[Sighting], witness: Witness, now: int
    ) -> None:
        self._known = sorted(known, key=_strongest_claim)
        self._seen = sorted(seen, key=lambda sighting: (not sighting.is_new, sighting.place))
        self._witness = witness
        self._now = now
        self._stored = {marks.place: marks for marks in known}
        self._outcome: dict[Place, Marks] = {}  # for documents
        self._own: dict[Place, Marks] = {}  # for documents: the marks of the same content
        # These hold places of known marks.
        self._passed: set[Place] = set()  # they have gone to some document
        self._proven: set[Place] = set()  # their very file was found, or a version in its place
        self._renamed: set[Place] = set()
        self._by_address: dict[tuple[bytes, str], list[Marks]] = defaultdict(list)
        for marks in sorted(known, key=lambda marks: (not marks.is_live, -marks.trail.changed)):
            self._by_address[marks.place.address].append(marks)
            if marks.is_live and marks.trail.former:
                self._by_address[marks.trail.former].append(marks)

    def match_equal_content(self) -> None:
        groups: dict[bytes, tuple[list[Marks], list[Sighting]]] = defaultdict(lambda: ([], []))
        for marks in self._known:
            groups[marks.place.digest][0].append(marks)
        for sighting in self._seen:
            groups[sighting.place.digest][1].append(sighting)
        for known, seen in groups.values():
            if known and seen:
                self._match_copies(known, seen)
        # Of two identical files, one may have been renamed over the other.
        for place, outcome in self._outcome.items():
            covered = self._stored.get(place)
            if covered and covered.is_live and place not in self._passed:
                self._outcome[place] = outcome.saying(joined(outcome.said, covered.said))
                self._passed.add(place)

    def _match_copies(self, known: list[Marks], seen: list[Sighting]) -> None:
        """All of these have the same content."""
        ends, here = tails(known), {sighting.place for sighting in seen}
        live = [marks for marks in known if marks.is_live]
        # Marks that are on the move know better than those that they once left behind.
        moving = {marks.trail.lineage for marks in live if marks.place not in here}
        retired = [marks for marks in known if not marks.is_live]
        settled = [marks for marks in retired if marks.trail.lineage not in moving]
        sure = [both(same_file, end) for end in (same_address, *ends)] + [same_file, same_address]
        self._take(live + settled, seen, sure, proves=True)
        if not (live or any(sighting.place in self._own for sighting in seen)):
            live = list({marks.trail.lineage: marks for marks in reversed(retired)}.values())
        if seen[0].trace.size == 0:  # all empty files are equal, which says nothing
            self._take(live, [sighting for sighting in seen if sighting.is_new], ends)
        else:
            self._take(live, seen, [*ends, *_LAST_RESORTS])
        self._take(retired, seen, sure, proves=True)

    def _take(
        self, known: list[Marks], seen: list[Sighting], clues: list[Clue], proves: bool = False
    ) -> None:
        known = [marks for marks in known if marks.place not in self._passed]
        seen = [sighting for sighting in seen if sighting.place not in self._own]
        for marks, sighting in pair(known, seen, clues):
            trail = marks.trail
            if proves:
                self._proven.add(marks.place)
                if marks.is_live and marks.place != sighting.place:
                    self._renamed.add(marks.place)
                    trail = trail._replace(former=marks.place.address)
            self._own[sighting.place] = marks
            self._pass(marks, sighting, marks.said, trail)

    def match_edits(self) -> None:
        for sighting, before in self._successions():
            if not self._is_version(before, sighting):
                continue
            own = self._own.get(sighting.place)
            if own is None or _is_undone(own, before, sighting):
                said = before.said
            elif self._is_succeeded(before, sighting, own):
                said = joined(own.said, before.said)
            else:
                continue
            if before.place not in self._passed and before.place.address == sighting.place.address:
                self._proven.add(before.place)
            given = bool(own and own.trail.given)
            self._pass(before, sighting, said, Trail(before.trail.lineage, given=given))

    def match_moved_edits(self) -> None:
        def score(marks: Marks, sighting: Sighting) -> float:
            likeness = self._witness.likeness(marks, sighting)
            return likeness.kept + likeness.overlap if likeness.is_version else 0.0

        known = [m for m in self._known if m.is_live and m.place not in self._proven]
        # A mail client may copy a message long before it deletes the original.
        seen = [s for s in self._seen if s.place not in self._outcome and (s.is_new or s.trace.uid)]
        inode: Clue = lambda _, trace: trace.inode or None  # noqa: E731
        clues = [inode, *(both(name_sign, end) for end in tails(known)), name_sign]
        for marks, sighting in pair(known, seen, clues, score):
            if not (marks.place in self._passed and marks.trail.trace.uid):
                self._pass(marks, sighting, marks.said, Trail(marks.trail.lineage))

    def match_overwrites(self) -> None:
        for sighting, before in self._successions():
            own = self._own.get(sighting.place)
            is_taken = own.is_live if own else sighting.place in self._outcome
            if not (is_taken or before.place in self._passed) and self._was_in_place(
                before, sighting
            ):
                said = own.said if own else NOTHING
                trail = own.trail if own else Trail(before.trail.lineage)
                loan = Loan(before.place.digest, said) if before.place.digest else None
                self._pass(before, sighting, joined(said, before.said), trail._replace(loan=loan))

    def end_loans(self) -> None:
        returned = {marks.place.digest for marks in self._own.values() if not marks.is_live}
        for place, marks in self._outcome.items():
            loan = marks.trail.loan
            if loan and loan.lender in returned:
                left = marks.saying(loan.own)._replace(trail=marks.trail._replace(loan=None))
                self._outcome[place] = Marks(place) if left.is_empty() else left

    def verdict(self) -> Verdict:
        """New marks come first, so that none is lost if the journal's write is cut short."""
        events = [m for place, m in self._outcome.items() if m != self._stored.get(place)]
        occupied = {sighting.place.address for sighting in self._seen}
        for marks in self._known:
            place = marks.place
            if not marks.is_live or place in self._outcome:
                continue
            if place in self._renamed:
                events.append(Marks(place))
            elif place in self._passed:
                events.append(self._in_state(marks, State.RETIRED))
            elif marks.trail.state is State.CURRENT and (
                place.address in occupied or self._witness.is_vacant(place)
            ):
                events.append(self._in_state(marks, State.VACATED))
        stamped = [self._stamped(event) for event in events]
        changed = {event.place for event in events} - self._proven
        # Another file with the same content at its place may have been swapped with it.
        changed.update(
            marks.place
            for place, marks in self._own.items()
            if marks.trail.trace.inode not in (0, self._outcome[place].trail.trace.inode)
        )
        unproven = [marks for marks in self._known if marks.is_live and marks.place in changed]
        return Verdict(stamped, unproven)

    def _successions(self) -> Iterable[tuple[Sighting, Marks]]:
        """Each newcomer at a marked address, with the marks that were there last."""
        for sighting in self._seen:
            own = self._own.get(sighting.place)
            if sighting.is_new and not (own and own.is_live and own.place == sighting.place):
                others = (m for m in self._by_address.get(sighting.place.address, ()) if m != own)
                if before := max(others, key=_last_there(sighting), default=None):
                    yield sighting, before

    def _is_version(self, before: Marks, sighting: Sighting) -> bool:
        if before.place.digest == sighting.place.digest:
            return True
        likeness = self._witness.likeness(before, sighting)
        is_plausible = likeness.is_similar and self._was_in_place(before, sighting)
        return likeness.is_version or (is_plausible and self._has_backup(before, sighting))

    def _has_backup(self, before: Marks, sighting: Sighting) -> bool:
        """Whether the old content is now called like `a.txt.bak`, and so was set aside to edit."""
        stem, extension = os.path.splitext(sighting.place.path)
        paths = (place.path for place in self._copies.get(before.place.digest, ()))
        # One that was filed as `scan.paid.pdf` is no backup.
        return any(
            path.startswith(stem + b".") and not (extension and path.endswith(extension))
            for path in paths
        )

    @cached_property
    def _copies(self) -> dict[bytes, list[Place]]:
        copies = defaultdict(list)
        for place in self._own:
            copies[place.digest].append(place)
        return copies

    def _is_succeeded(self, before: Marks, sighting: Sighting, own: Marks) -> bool:
        """For a version that brings marks of its own. Two files that swap places keep theirs."""
        is_swap = before.place in self._passed and own.place in self._proven
        return self._was_in_place(before, sighting) and not is_swap

    def _was_in_place(self, before: Marks, sighting: Sighting) -> bool:
        """A mailbox's part names no place that could be written over."""
        return (
            before.trail.state is State.CURRENT
            and before.place.address == sighting.place.address
            and not (sighting.place.part and sighting.trace.uid and before.trail.trace.sketch)
        )

    def _pass(self, marks: Marks, sighting: Sighting, said: Said, trail: Trail) -> None:
        sketch = trail.trace.sketch
        if sighting.is_new or not sketch:
            sketch = self._witness.sketch(sighting)
        trail = trail._replace(state=State.CURRENT, trace=sighting.trace._replace(sketch=sketch))
        self._outcome[sighting.place] = Marks(sighting.place, *said, trail)
        self._passed.add(marks.place)

    def _in_state(self, marks: Marks, state: State) -> Marks:
        retired = marks._replace(trail=marks.trail._replace(state=state))
        if state is not State.RETIRED:
            return retired
        versions = self._by_address[marks.place.address]
        spare = [m.place for m in versions if not (m.is_live or m.trail.given)]
        dropped = [place for place in spare[KEPT_VERSIONS:] if place not in self._outcome]
        return retired._replace(was=tuple(dropped))

    def _stamped(self, marks: Marks) -> Marks:
        if marks.is_empty() and marks.trail == Trail():
            return marks
        return marks._replace(trail=marks.trail._replace(changed=self._now))


_LAST_RESORTS: list[Clue] = [
    lambda _, trace: trace.modified or None,  # as after `cp -p`
    lambda place, _: place.path if place.part else os.path.dirname(place.path),
    lambda _, trace: True,
]


def _is_undone(own: Marks, before: Marks, sighting: Sighting) -> bool:
    """Whether an earlier version is back at its address, where the user has since said more."""
    is_earlier = not own.is_live and own.trail.changed <= before.trail.changed
    return is_earlier and own.place == sighting.place


def _strongest_claim(marks: Marks) -> tuple[object, ...]:
    state = list(State).index(marks.trail.state)
    return state, marks.is_empty(), 0 if marks.is_live else -marks.trail.changed, marks.place


def _last_there(sighting: Sighting) -> Callable[[Marks], tuple[bool, bool, int]]:
    def key(marks: Marks) -> tuple[bool, bool, int]:
        is_there = marks.place.address == sighting.place.address
        return is_there and marks.trail.state is State.CURRENT, marks.is_live, marks.trail.changed

    return key
