"""The document being judged, in the library's terms: the new object o* of Ferré's report."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lisd.model.tags import clean_tags
from lisd.model.values import FieldValue
from lisd.suggest.corpus import Corpus
from lisd.suggest.profiles import Profile, stored_profile, text_profile
from lisd.text.languages import is_topical, stem
from lisd.text.words import words

if TYPE_CHECKING:
    from lisd.readers.content import Content


@dataclass(frozen=True)
class Newcomer:
    profile: Profile
    language: str
    document: int | None = None  # its id, if the store has it or an earlier version of it
    tags: tuple[str, ...] = ()  # the user's own
    automatic: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    values: tuple[FieldValue, ...] = ()
    content: "Content | None" = None  # unless the store has this very text


def stored_newcomer(corpus: Corpus, document: int) -> Newcomer:
    snapshot = corpus.snapshot
    record, sequence = snapshot.documents[document], snapshot.documents.sequence(document)
    return Newcomer(
        stored_profile(sequence, snapshot.vocabulary.term_of, True),
        record.language,
        document,
        record.user_tags,
        record.automatic_tags,
        snapshot.marks.get(record.place).rejected,
        record.values,
    )


def text_newcomer(corpus: Corpus, content: "Content", language: str) -> Newcomer:
    """Stems that the library lacks become negative terms: they make the newcomer less familiar."""
    unknown: dict[str, int] = {}

    def term(spelling: str) -> int:
        if not is_topical(spelling, language):
            return 0
        known = corpus.term(spelling, language)
        return known or unknown.setdefault(stem(spelling, language), -1 - len(unknown))

    profile = text_profile(words(content.text), words(content.title), term)
    tags = clean_tags(content.tags)
    return Newcomer(profile, language, tags=tags, values=content.fields, content=content)
