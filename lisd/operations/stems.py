"""The library's groups of words, why they are as they are, and the user's say in them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from lisd.ingest.queue import describe_soon
from lisd.ingest.writer import Writer, catch_up, write
from lisd.model.errors import LisdError, UsageError
from lisd.model.settings import FILE_NAME, load_settings
from lisd.query.search.terms import Terms
from lisd.store import sequences
from lisd.store.columns import PENDING
from lisd.store.events import Fact
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store
from lisd.store.vocabulary import Term
from lisd.text import languages
from lisd.text.grouping import COLLOCATES, MERGE, SPLIT, Statement
from lisd.text.repair import explain_split
from lisd.text.repair.collocates import (
    collocate_evidence,
    collocates_in_ngrams,
    collocates_in_texts,
)
from lisd.text.repair.ngrams import read_ngrams
from lisd.text.repair.splitter import PairScores
from lisd.text.words import words as read_words

_DOCUMENTS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Cluster:
    """The words of one stem in one language. Each group is one term."""

    stem: str
    groups: list[list[str]]
    language: str


@dataclass(frozen=True, slots=True)
class PairReason:
    words: tuple[str, str]
    related: bool
    reason: str
    scores: PairScores | None = None  # only from Hall's method


@dataclass(frozen=True, slots=True)
class StemExplanation:
    stem: str
    groups: list[list[str]]
    language: str
    context: dict[str, list[str]]  # each word's relatives by the evidence, before any override
    pairs: list[PairReason]  # none if the evidence says nothing of the cluster
    overrides: list[str]  # as they would be typed after `lisd stems`


class Stems:
    """A change regroups the words and renews the descriptions at once, and reads no file."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def clusters(self, *, only_split: bool = False) -> list[Cluster]:
        """Every stem with more than one word, sorted."""
        with self._store.read() as snapshot:
            terms = defaultdict(list)
            for _, term in snapshot.vocabulary.terms():
                terms[term.stem, term.language].append(term)
        found = (_cluster(terms[key]) for key in sorted(terms))
        return [c for c in found if len(c.groups) > 1 or (len(c.groups[0]) > 1 and not only_split)]

    def explain(self, word: str) -> list[StemExplanation]:
        """The word's cluster, in each language that has it."""
        word = _one_word(word)
        with self._store.read() as snapshot:
            found = _clusters_of(snapshot, word)
            if not found:
                raise _no_stem(snapshot, word)
            return [_explanation(snapshot, cluster) for cluster in found]

    def split(self, *words: str) -> list[Cluster]:
        """Put these words in different groups, or one word in a group of its own."""
        named = self._spellings(words)
        with self._store.read() as snapshot:
            keys = [{(c.stem, c.language) for c in _clusters_of(snapshot, w)} for w in named]
        if not set.intersection(*keys):
            raise LisdError(f"{', '.join(named)} do not share a stem. Name words of one stem.")
        return self._override(SPLIT, named)

    def merge(self, *words: str) -> list[Cluster]:
        """Make one group of the groups of these words, whatever their stems."""
        named = self._spellings(words)
        if len(named) < 2:
            raise UsageError("name at least two different words to merge")
        return self._override(MERGE, named)

    def reset(self, word: str) -> int:
        """Withdraw every split and merge that names the word. Returns how many there were."""
        word = _one_word(word)
        catch_up(self._store)
        with self._store.read() as snapshot:
            spellings = {word, *Terms(snapshot).exact(word).values()}
            named = [o for o in snapshot.grouping().overrides if not spellings.isdisjoint(o[1:])]
        if not named:
            raise LisdError(f"no split or merge names {word}. `lisd stems explain` shows them.")
        self._record(withdrawn=named)
        return len(named)

    def learn(self, *ngram_files: str | os.PathLike[str]) -> list[Cluster]:
        """Judge today's English clusters by Hall's method, and return those that are split.

        Collocates come from the files, or else from the library's own documents.
        """
        if load_settings(self._store.folder).stem_repair != "collocates":
            settings = self._store.folder / FILE_NAME
            raise LisdError(
                f'to use collocates, first put stem_repair = "collocates" in {settings}'
            )
        catch_up(self._store)
        with self._store.read() as snapshot:
            english = defaultdict(list)
            for _, term in snapshot.vocabulary.terms():
                for word in term.words if term.language == "en" else ():
                    english[languages.stem(word, "en")].append(word)
            earlier = [(COLLOCATES, *lines) for lines in snapshot.facts.of(COLLOCATES)]
        clusters = {stem: sorted(words) for stem, words in english.items() if len(words) > 1}
        wanted = set(chain.from_iterable(clusters.values()))
        if ngram_files:
            ngrams = chain.from_iterable(read_ngrams(Path(file)) for file in ngram_files)
            collocates = collocates_in_ngrams(ngrams, wanted)
            if not collocates:
                raise LisdError("those files have too few n-grams with the library's words")
        else:
            collocates = collocates_in_texts(self._english_texts(), wanted)
        evidence = collocate_evidence(collocates, clusters.values())
        lines = [line for stem in sorted(clusters) if (line := evidence.line(stem, clusters[stem]))]
        self._record([(COLLOCATES, *lines)], withdrawn=earlier)
        return self.clusters(only_split=True)

    def _english_texts(self) -> Iterator[list[str]]:
        """In short transactions, since a long one makes the database grow."""
        with self._store.read() as snapshot:
            spelling = {word.id: word.spelling for word in snapshot.vocabulary.starting()}
            documents = list(snapshot.columns.get(("lang", "en")))
        for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            with self._store.read() as snapshot:
                batch = documents[start : start + _DOCUMENTS_AT_ONCE]
                packed = snapshot.documents.sequences(d for d in batch if d in snapshot.everything)
            for sequence in packed:
                body = sequences.main_words(sequence, sequences.BODY)
                yield [spelling[word] for word in body if word in spelling]

    def _spellings(self, typed: Sequence[str]) -> list[str]:
        """The words as the library spells them, so that accents need not be typed."""
        if not typed:
            raise UsageError("name at least one word")
        named = []
        catch_up(self._store)
        with self._store.read() as snapshot:
            for word in map(_one_word, typed):
                if not _clusters_of(snapshot, word):
                    raise _no_stem(snapshot, word)
                held = Terms(snapshot).exact(word).values()
                named.append(word if word in held else min(held, default=word))
        return sorted(set(named))

    def _override(self, kind: str, named: list[str]) -> list[Cluster]:
        opposite = SPLIT if kind == MERGE else MERGE
        self._record([(kind, *named)], withdrawn=[(opposite, *named)])
        with self._store.read() as snapshot:
            found = {(c.stem, c.language): c for w in named for c in _clusters_of(snapshot, w)}
        return [found[key] for key in sorted(found)]

    def _record(
        self, stated: Sequence[Statement] = (), withdrawn: Sequence[Statement] = ()
    ) -> None:
        def work(writer: Writer) -> None:
            for statement in filter(writer.transaction.facts.holds, withdrawn):
                writer.record(Fact(statement, False))
            for statement in stated:
                writer.record(Fact(statement))

        with self._store.read() as snapshot:
            backlog = snapshot.columns.get(PENDING)
        write(self._store, work)
        with self._store.read() as snapshot:
            affected = snapshot.columns.get(PENDING) - backlog
        describe_soon(self._store, affected)


def _one_word(typed: str) -> str:
    found = read_words(typed)
    if len(found) != 1:
        raise UsageError(f"{typed!r} is not one word")
    return found[0]


def _no_stem(snapshot: Snapshot, word: str) -> LisdError:
    if Terms(snapshot).exact(word):
        return LisdError(f"{word} has no stem: it is a stop word, a number or a single letter")
    return LisdError(f"no document has {word} or another word with its stem")


def _cluster(terms: Iterable[Term]) -> Cluster:
    first, *others = terms
    return Cluster(first.stem, sorted(sorted(t.words) for t in (first, *others)), first.language)


def _clusters_of(snapshot: Snapshot, word: str) -> list[Cluster]:
    """Whether or not the library has the word itself."""
    keys = {(term.language, term.stem) for term in Terms(snapshot).of(word).values()}
    if not keys and languages.is_topical(word, "en"):
        keys = {("en", snapshot.grouping().stem(word, "en"))}
    clusters = (snapshot.vocabulary.cluster(*key) for key in sorted(keys))
    return [_cluster(terms.values()) for terms in clusters if terms]


def _explanation(snapshot: Snapshot, cluster: Cluster) -> StemExplanation:
    grouping, language = snapshot.grouping(), cluster.language
    by_stem = defaultdict(list)  # there are several after a merge
    for word in sorted(chain.from_iterable(cluster.groups)):
        by_stem[languages.stem(word, language)].append(word)
    context: dict[str, list[str]] = {}
    pairs = []
    for stem, words in by_stem.items():
        context |= dict.fromkeys(words, words)
        if language == "en" and grouping.evidence:
            explained = explain_split(stem, words, grouping.evidence)
            context |= explained.context
            pairs += [
                PairReason(p, j.related, j.reason, j.scores) for p, j in explained.pairs.items()
            ]
    overrides = grouping.overrides_of(cluster.stem, language)
    typed = [" ".join(override).removeprefix("stems ") for override in overrides]
    return StemExplanation(cluster.stem, cluster.groups, language, context, pairs, typed)
