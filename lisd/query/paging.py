"""A document, one page at a time, with a query's matches."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from lisd.model.values import Span
from lisd.query.language.syntax import Node
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.passage import Highlights, merged
from lisd.query.search.snippets import Snippets
from lisd.query.search.stretch import Reader

PICTURED = frozenset(["pdf", "jpg", "png", "tiff", "webp", "heic"])
"""The types whose pages can be drawn."""


@dataclass(frozen=True, slots=True)
class DocumentPage:
    """One of a PDF or a scan. Any other long text is cut into pages between words."""

    number: int  # from 1
    count: int  # of the document's pages
    text: str
    highlights: Highlights
    matching: tuple[int, ...]  # the numbers of all pages with a match
    has_image: bool
    digest: str  # of the document's content


def page_of(evaluator: Evaluator, node: Node, document: int, number: int | None) -> DocumentPage:
    """The one nearest to that number or, without one, the page of the best passage."""
    documents, snippets = evaluator.snapshot.documents, Snippets(evaluator, node)
    record = documents[document]
    reader, has_image = Reader(documents, document, record), record.type in PICTURED
    pieces = [reader.start(piece) for piece in range(reader.count)]
    starts = [0, *(_page_starts(reader) if has_image else pieces)[1:]]
    if number is None and reader.count and len(snippets.wanted):
        choice = snippets.choose(reader)
        number = bisect_right(starts, reader.start(choice.number) + choice.focus[0])
    number = max(1, min(number or 1, len(starts)))
    start, end = starts[number - 1], starts[number] if number < len(starts) else None
    matching: set[int] = set()
    highlights: list[Span] = []
    for first, last in _matches(reader, snippets):
        matching.add(page := bisect_right(starts, first))
        if page == number:
            highlights.append((first - start, min(last, end or last) - start))
    text = _between(reader, pieces, start, end)
    found = merged(highlights), tuple(sorted(matching))
    return DocumentPage(number, len(starts), text, *found, has_image, record.digest.hex())


def _page_starts(reader: Reader) -> list[int]:
    """A page that could not be read has no section, and is empty here."""
    starts: list[int] = []
    for section in reader.outline.sections:
        starts += [section.start] * (section.page - len(starts))
    return starts


def _matches(reader: Reader, snippets: Snippets) -> Iterator[Span]:
    """The matching words, at their positions in the whole text."""
    for piece in range(reader.count if len(snippets.wanted) else 0):
        offset = reader.start(piece)
        for first, last in snippets.matcher.read(reader.stretch(piece)).words:
            yield offset + first, offset + last


def _between(reader: Reader, pieces: list[int], start: int, end: int | None) -> str:
    if not pieces:
        return ""
    first = bisect_right(pieces, start) - 1
    last = len(pieces) if end is None else bisect_right(pieces, end)
    text = "".join(map(reader.piece, range(first, last)))
    return text[start - pieces[first] : None if end is None else end - pieces[first]]


def marked_phrases(page: DocumentPage) -> list[str]:
    """What is highlighted. Neighbours stay together, or `"the end"` would mark every `the`."""
    spans: list[Span] = []
    for start, end in page.highlights:
        if spans and page.text[spans[-1][1] : start].isspace():
            start = spans.pop()[0]
        spans.append((start, end))
    return list(dict.fromkeys(page.text[start:end] for start, end in spans))
