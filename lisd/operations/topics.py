"""The words and phrases that the user keeps out of descriptions."""

from pyroaring import BitMap

from lisd.ingest.describing.hidden import HIDDEN_TOPIC, documents_concerned
from lisd.ingest.queue import describe_some
from lisd.ingest.regrouping import tend
from lisd.ingest.writer import Writer, write
from lisd.model.errors import UsageError
from lisd.store.events import Fact
from lisd.store.key_phrases import LONGEST_PHRASE
from lisd.store.store import Store
from lisd.text.languages import DEFAULT, is_topical, stem
from lisd.text.words import fold, words


class Topics:
    """A change renews the descriptions at once. A hidden word is still found by a search."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def hidden(self) -> list[str]:
        with self._store.read() as snapshot:
            return sorted(text for (text,) in snapshot.facts.of(HIDDEN_TOPIC))

    def hide(self, term: str) -> None:
        """Also hides its other forms, and every phrase that has it. It need not occur yet."""
        text = _text_of(term)
        self._record([Fact((HIDDEN_TOPIC, text))])

    def unhide(self, term: str) -> None:
        """It may be given in another form than it was hidden in."""
        text = _text_of(term)
        with self._store.read() as snapshot:
            languages = snapshot.languages() or [DEFAULT]
        hidden = self.hidden()
        meant = [text] if text in hidden else [h for h in hidden if _alike(h, text, languages)]
        if not meant:
            raise UsageError(f"{text} is not hidden. `lisd topic hidden` lists the terms that are.")
        self._record([Fact((HIDDEN_TOPIC, found), holds=False) for found in meant])

    def _record(self, facts: list[Fact]) -> None:
        def work(writer: Writer) -> BitMap:
            concerned = BitMap()
            for fact in facts:
                if writer.transaction.facts.holds(fact.statement) != fact.holds:
                    writer.record(fact)
                concerned |= documents_concerned(writer.transaction, fact.statement[1])
            return concerned

        concerned = write(self._store, work)
        while describe_some(self._store, concerned):
            pass
        tend(self._store)  # a subject may be named after the term


def _text_of(term: str) -> str:
    """A term may be copied from any output, such as `about:"crude oil"` or `about:gift@de`."""
    found = words(term.removeprefix("about:").partition("@")[0])
    if len(found) > LONGEST_PHRASE:
        raise UsageError(f"{term} cannot be a topic: it has more than {LONGEST_PHRASE} words")
    if not any(is_topical(word, DEFAULT) for word in found):
        raise UsageError(f"{term!r} cannot be a topic: stop words and numbers never are")
    return " ".join(found)


def _alike(one: str, other: str, languages: list[str]) -> bool:
    def stems(text: str, language: str) -> list[str]:
        return [fold(stem(word, language)) for word in text.split()]

    return any(stems(one, language) == stems(other, language) for language in languages)
