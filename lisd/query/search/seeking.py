# mypyc: compile
"""Finding a document's best passage, without unpacking much of a long one.

Its sequence of words tells how good a passage there is, and roughly where. Only the text around
those places is searched: first the quick way, and if that falls short, the slow way.
"""

from bisect import bisect_left
from itertools import accumulate
from typing import Final, final

from mypy_extensions import i64

from lisd.query.search.closeness import HALF_IN_WORDS, Groups, Weights
from lisd.query.search.matches import Matcher
from lisd.query.search.stretch import Choice, Reader
from lisd.query.search.wanted import WantedPhrases
from lisd.store.documents import Documents
from lisd.store.occurrences import Occurrences
from lisd.store.sequences import BODY, READINGS

# These bound the time for one document. They are counted in pieces, of some ten pages each.
_MOST_LEADS: Final = 8  # a table of contents, an index and running heads may all come first
_NEARBY: Final = 13  # around a lead; in Debian's PDF manuals, none was more than three off
_MOST_READ: Final = 7  # the slow way, for all leads together
_MOST_WALKED: Final = 200  # for what only another reading has, such as `email` in "e-mail"


@final
class Seeker:
    """For one document."""

    def __init__(
        self, documents: Documents, reader: Reader, wanted: WantedPhrases, matcher: Matcher
    ) -> None:
        self._documents = documents
        self._reader = reader
        self._wanted = wanted
        self._matcher = matcher
        self._searched: dict[int, Choice] = {}
        self._read: dict[int, Choice] = {}

    def best(self) -> Choice:
        reader, wanted = self._reader, self._wanted
        if reader.count == 1 or not len(wanted):
            return self._in_short()
        sequence = self._documents.sequence(reader.document)
        body = wanted.in_sequence(sequence, BODY)
        for promise, share in self._leads(body):
            if self._has(promise):
                break
            self._follow(promise, self._around(share)[:_NEARBY])
        plain = body.distinct()
        if len(plain) < len(wanted):
            others = wanted.in_sequence(sequence, READINGS)
            for index in range(len(others)):
                if others.phrases[index] not in plain:
                    self._walk(others.phrases[index], others.share_before(index))
                    break
        return self._leader() or self._choice(0, False)

    def _in_short(self) -> Choice:
        """The slow way is taken only if it would find a weightier phrase."""
        choice, wanted = self._choice(0, False), self._wanted
        seen = choice.matches.phrases.lowest(len(wanted))
        if seen > 0:
            sequence = self._documents.sequence(self._reader.document)
            for section in (BODY, READINGS):
                if wanted.in_sequence(sequence, section).lowest(seen) < seen:
                    return self._choice(0, True)
        return choice

    def _leads(self, body: Occurrences) -> list[tuple[float, float]]:
        """The best groups, one to a piece, each with its merit and the share of words before it."""
        groups = Groups(body, Weights(body, self._wanted.weights), HALF_IN_WORDS)
        count, leads = self._reader.count, []
        start: i64 = 0
        for end in range(1, len(body) + 1):
            piece = body.ends[start] * count // body.length
            if end == len(body) or body.ends[end] * count // body.length > piece:
                last = groups.best(start, end)
                leads.append((groups.merits[last], body.share_before(groups.firsts[last])))
                start = end
        return sorted(leads, key=lambda lead: -lead[0])[:_MOST_LEADS]

    def _around(self, share: float) -> list[int]:
        """All pieces, the likeliest first to hold the word that has this share before it."""
        ends = list(accumulate(self._reader.pieces.sizes()))
        point = share * ends[-1]
        own = bisect_left(ends, point)
        distances = [point - end for end in ends[:own]] + [0.0]
        distances += [end - point for end in ends[own:-1]]
        return sorted(range(len(ends)), key=distances.__getitem__)

    def _follow(self, promise: float, pieces: list[int]) -> None:
        is_found = False  # though perhaps not in prose
        for piece in pieces:
            choice = self._choice(piece, False)
            if choice.merit >= promise:
                return
            is_found = is_found or choice.plain_merit >= promise
        for piece in [] if is_found else pieces:
            if len(self._read) >= _MOST_READ or self._choice(piece, True).plain_merit >= promise:
                return

    def _walk(self, phrase: int, share: float) -> None:
        """It most likely stands near the query's other words."""
        leader = self._leader()
        for piece in ([leader.number] if leader else []) + self._around(share)[:_MOST_WALKED]:
            if self._matcher.may_hold(self._reader.stretch(piece), phrase):
                found = self._choice(piece, True).matches.phrases
                if phrase in found.distinct() or len(self._read) >= _MOST_READ:
                    return

    def _choice(self, piece: int, slowly: bool) -> Choice:
        known = self._read if slowly else self._searched
        if piece not in known:
            text = self._reader.stretch(piece)
            matches = self._matcher.read(text) if slowly else self._matcher.search(text)
            known[piece] = Choice(self._reader, piece, text, matches, self._wanted.weights)
        return known[piece]

    def _leader(self) -> Choice | None:
        """The best so far, and the earliest of equals."""
        choices = [c for c in [*self._read.values(), *self._searched.values()] if c.merit]
        return min(choices, key=lambda c: (-c.merit, c.number)) if choices else None

    def _has(self, merit: float) -> bool:
        leader = self._leader()
        return leader is not None and leader.merit >= merit
