# mypyc: compile
"""Snippets, from the stored text: no query reads a file."""

from lisd.query.language.syntax import Node
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.matches import Matcher
from lisd.query.search.passage import Highlights, passage
from lisd.query.search.seeking import Seeker
from lisd.query.search.stretch import Choice, Reader
from lisd.query.search.wanted import WantedPhrases
from lisd.store.documents import Document


class Snippets:
    def __init__(self, evaluator: Evaluator, node: Node) -> None:
        self._documents = evaluator.snapshot.documents
        self.wanted = WantedPhrases(evaluator, node)
        self.matcher = Matcher(self.wanted)

    def choose(self, reader: Reader) -> Choice:
        """The best passage of a document that has some text."""
        return Seeker(self._documents, reader, self.wanted, self.matcher).best()

    def best(
        self, document: int, record: Document
    ) -> tuple[str, Highlights, int | None, int | None, str | None]:
        """A `Hit`'s snippet, highlights, page, line and section."""
        reader = Reader(self._documents, document, record)
        if not reader.count:
            return "", (), None, None, None
        choice = self.choose(reader)
        text, (start, end), earliest = choice.text, choice.focus, choice.earliest
        if start < earliest < end:  # a phrase runs on from the title
            earliest = 0
        snippet, highlights = passage(
            text, choice.focus, choice.matches.words, earliest, choice.number > 0
        )
        if not choice.merit:
            return snippet, highlights, None, None, None
        page, line, section = reader.locate(choice.number, text, [start])[0]
        return snippet, highlights, page, line, section
