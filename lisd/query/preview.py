"""A document's text around its best passage, and from there around each further match."""

from dataclasses import dataclass

from lisd.query.language.syntax import Node
from lisd.query.results import place_name
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.matches import Matches
from lisd.query.search.passage import Highlights, merged
from lisd.query.search.snippets import Snippets
from lisd.query.search.stretch import Reader

_ELLIPSIS = "… "


@dataclass(frozen=True, slots=True)
class Match:
    """A word of the query, or a whole phrase. The last three fields are as in a `Hit`."""

    start: int  # in the preview's text
    position: int  # in the document's
    page: int | None
    line: int | None
    section: str | None

    @property
    def where(self) -> str:
        return place_name(self.section, self.line)


@dataclass(frozen=True, slots=True)
class Preview:
    """A document's text or, if it is long, some pages of it."""

    text: str
    highlights: Highlights = ()  # where the words of the matches start and end
    matches: tuple[Match, ...] = ()
    current: int = 0  # which of those to show first
    is_whole: bool = True


def preview(evaluator: Evaluator, node: Node, document: int, after: int | None) -> Preview:
    """At the best passage, or at the next match `after` a position. The first follows the last."""
    documents, snippets = evaluator.snapshot.documents, Snippets(evaluator, node)
    reader = Reader(documents, document, documents[document])
    if not reader.count:
        return Preview("")
    if after is not None and (found := _next(reader, snippets, after)):
        return found
    choice = snippets.choose(reader)
    matches = snippets.matcher.read(choice.text)
    return _preview(reader, choice.number, matches, reader.start(choice.number) + choice.focus[0])


def _next(reader: Reader, snippets: Snippets, after: int) -> Preview | None:
    numbers = range(reader.count)
    own = max((number for number in numbers if reader.start(number) <= after), default=0)
    ahead = [(number, after + 1) for number in numbers[own:]]
    for number, earliest in ahead + [(number, 0) for number in numbers[: own + 1]]:
        matches = snippets.matcher.read(reader.stretch(number))
        first, end = earliest - reader.start(number), len(reader.piece(number))
        if any(first <= start < end for start in matches.starts()):
            return _preview(reader, number, matches, earliest)
    return None


def _preview(reader: Reader, number: int, matches: Matches, earliest: int) -> Preview:
    """Its current match is the first from a position of the document on."""
    text, starts, offset = reader.stretch(number), matches.starts(), reader.start(number)
    before, behind = _ELLIPSIS * (number > 0), _ELLIPSIS[0] * (number + 1 < reader.count)
    shift = len(before)
    found = [
        Match(shift + start, offset + start, *location)
        for start, location in zip(starts, reader.locate(number, text, starts), strict=True)
    ]
    return Preview(
        before + text + behind,
        merged([(shift + start, shift + end) for start, end in matches.words]),
        tuple(found),
        next((index for index, match in enumerate(found) if match.position >= earliest), 0),
        reader.count == 1,
    )
