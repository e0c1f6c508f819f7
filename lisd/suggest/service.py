"""`Library.suggestions`: ask about files, text and the backlog, and accept the answers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from lisd.model.errors import LisdError
from lisd.query.language.syntax import Value
from lisd.query.locate import AnyPath, documents_of, locate
from lisd.query.search.evaluate import Evaluator
from lisd.store.store import Store
from lisd.suggest import sources
from lisd.suggest.advise import Wanted, advise
from lisd.suggest.corpus import Corpus
from lisd.suggest.newcomer import stored_newcomer, text_newcomer
from lisd.suggest.results import NO_FILE, Advice

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from lisd.ingest.progress import Progress
    from lisd.suggest.reading import Read

T = TypeVar("T")

_ANY_KIND = Wanted()
_TAGS = Wanted(("tag",))
_BATCH = 256  # documents to a snapshot: a long read would make the database grow


class Suggestions:
    """Asking changes nothing. Only `apply` and `tag_automatically` write."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def _workers(self) -> Executor:
        """Its process starts when something must be read, and ends when it has been idle."""
        from lisd.workers import LocalWorkers

        return LocalWorkers(1)

    def for_file(self, file: AnyPath, wanted: Wanted = _ANY_KIND) -> list[Advice]:
        """For a file in the store or anywhere else. A mailbox gives one for each message."""
        try:
            with self._store.read() as snapshot:
                found = sources.stored_or_path(snapshot, file)
        except ValueError as error:  # no path has a lone surrogate
            raise LisdError(f"cannot read {os.fspath(file)}: {error}") from error
        if isinstance(found, list):
            return list(self._stored(found, wanted))
        from lisd.suggest.reading import read_files

        return self._readable(
            os.fspath(file), read_files(self._workers, self._store.folder, [found]), wanted
        )

    def for_folder(
        self, folder: AnyPath, wanted: Wanted = _ANY_KIND, progress: Progress | None = None
    ) -> list[Advice]:
        """For each document at any depth, in the order of their paths.

        The folder need not be indexed. What indexing would ignore or cannot read is left out.
        """
        from lisd.suggest.reading import Sample, read_files

        files, stored, unread = sources.files_below(self._store, folder), [], []
        with self._store.read() as snapshot:
            for file in files:
                found = sources.stored_or_path(snapshot, file)
                if isinstance(found, list):
                    stored += found
                else:
                    unread.append(found)
        total = len(stored) + len(unread)
        advice = list(_reported(self._stored(stored, wanted), progress, 0, total))
        reads = read_files(self._workers, self._store.folder, unread)
        for read in _reported(reads, progress, len(stored), total):
            if isinstance(read.found, Sample):
                advice += self._readable(os.fsdecode(read.path), [read], wanted)
        return sorted(advice, key=lambda each: each.path)

    def for_text(self, text: str | bytes, wanted: Wanted = _ANY_KIND) -> Advice:
        """It is read as a file would be, so bytes may be in any encoding or format."""
        from lisd.suggest.reading import Read, read_data

        data = text.encode(errors="replace") if isinstance(text, str) else text
        read = Read(NO_FILE.encode(), "", read_data(self._workers, data))
        return self._readable("the text", [read], wanted)[0]

    def untagged(self, wanted: Wanted = _TAGS, progress: Progress | None = None) -> list[Advice]:
        """For the untagged documents that get any suggestion, the most confident first."""
        with self._store.read() as snapshot:
            backlog = Evaluator(snapshot).documents(Value("is", "untagged"))
        judged = _reported(self._stored(list(backlog), wanted), progress, 0, len(backlog))
        found = [advice for advice in judged if advice.suggestions]
        return sorted(found, key=lambda a: (-max(s.score for s in a.suggestions), a.path, a.part))

    def require_applicable(self, wanted: Wanted, files: Iterable[str] = ()) -> None:
        """Raises UsageError unless all that is wanted for these files may be applied unseen."""
        from lisd.suggest.applying import require_applicable

        require_applicable(wanted, files)

    def apply(self, advice: Iterable[Advice]) -> int:
        """Make the suggested tags and field values the user's own. Counts the documents changed."""
        from lisd.suggest.applying import accept

        return accept(self._store, advice)

    def tag_automatically(self, files: Iterable[AnyPath]) -> int:
        """Give indexed files the tags that reach the `auto_tag` setting, if it is set.

        Such tags are marked automatic, and are never evidence. Returns how many documents changed.
        """
        from lisd.model.settings import load_settings
        from lisd.suggest.applying import accept_as_automatic

        threshold = load_settings(self._store.folder).auto_tag
        if threshold is None:
            return 0
        with self._store.read() as snapshot:
            entries = filter(None, (locate(snapshot.files, file) for file in files))
            documents = {d for entry in entries for d in documents_of(snapshot.files, entry)}
        judged = self._stored(sorted(documents), Wanted(("tag",), threshold))
        return accept_as_automatic(self._store, judged)

    def _stored(self, documents: Sequence[int], wanted: Wanted) -> Iterator[Advice]:
        for start in range(0, len(documents), _BATCH):
            with self._store.read() as snapshot:
                corpus = Corpus(snapshot)
                for document in documents[start : start + _BATCH]:
                    if document in snapshot.everything:
                        record = snapshot.documents[document]
                        found = advise(corpus, stored_newcomer(corpus, document), wanted)
                        yield Advice(os.fsdecode(record.path), record.part, found)

    def _readable(self, name: str, reads: Iterable[Read], wanted: Wanted) -> list[Advice]:
        """One bad part costs only itself. If nothing could be read, that is an error."""
        from lisd.workers import Failure

        advice, failure = [], None
        for path, part, found in reads:
            if isinstance(found, Failure):
                failure = found
                continue
            with self._store.read() as snapshot:
                corpus = Corpus(snapshot)
                newcomer = text_newcomer(corpus, found.content, found.language)
                newcomer = sources.succeeding(snapshot, path, part, newcomer)
                advice.append(Advice(os.fsdecode(path), part, advise(corpus, newcomer, wanted)))
        if failure and not advice:
            raise LisdError(f"cannot read {name}: {failure.reason.text}")
        return advice


def _reported(items: Iterable[T], progress: Progress | None, done: int, total: int) -> Iterator[T]:
    """A container counts once in the total, but gives an item for each of its parts."""
    for item in items:
        yield item
        done = min(done + 1, total)
        if progress:
            progress("Judging", done, total)
