"""`Library.suggestions`: ask about files, text and the backlog, and accept the answers."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from pyroaring import BitMap

from lisd.model.errors import NotIndexedError
from lisd.model.tags import distinct, without
from lisd.query.locate import canonical
from lisd.store.columns import TAGGED
from lisd.store.documents import Document
from lisd.store.journal import Marks
from lisd.store.store import Store
from lisd.suggest.advise import Wanted, advise
from lisd.suggest.corpus import Corpus
from lisd.suggest.results import Advice
from lisd.suggest.sources import Source, content_subject, sources, stored_source

_ANY_KIND = Wanted()
_TAGS = Wanted(("tag",))
_BATCH = 256  # documents to a snapshot: a long read would make the database grow


class Suggestions:
    """Asking changes nothing. Only `apply` and `apply_automatic` write."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def for_file(self, file: str | os.PathLike[str], wanted: Wanted = _ANY_KIND) -> list[Advice]:
        """For a file in the store or anywhere else. A mailbox gives one for each message."""
        with self._store.read() as snapshot:
            corpus = Corpus(snapshot)
            return [_advice(corpus, source, wanted) for source in sources(corpus, file)]

    def for_text(self, text: str | bytes, wanted: Wanted = _ANY_KIND) -> Advice:
        """It is read as a file would be, so bytes may be in any encoding or format."""
        from lisd.readers.files import read_bytes

        content = read_bytes(text.encode(errors="replace") if isinstance(text, str) else text)
        with self._store.read() as snapshot:
            corpus = Corpus(snapshot)
            return _advice(corpus, Source("-", "", content_subject(corpus, content)), wanted)

    def untagged(
        self, wanted: Wanted = _TAGS, progress: Callable[[str, int, int], None] | None = None
    ) -> list[Advice]:
        """For the untagged documents that get any suggestion, the most confident first."""
        with self._store.read() as snapshot:
            backlog = snapshot.everything - snapshot.columns.get(TAGGED)
        found = []
        for done, advice in enumerate(self._each(backlog, wanted), 1):
            if advice.suggestions:
                found.append(advice)
            if progress:
                progress("Judging", done, len(backlog))
        return sorted(found, key=lambda a: (-max(s.score for s in a.suggestions), a.path, a.part))

    def apply(self, advice: Iterable[Advice]) -> int:
        """Give the suggested tags as the user's own. Returns how many documents changed."""
        from lisd.ingest.marking import giving
        from lisd.ingest.reconcile import reconcile

        advice = [each for each in advice if _tags(each)]
        if advice:
            reconcile(self._store, {canonical(each.path) for each in advice})
        found = self._records(advice)
        for each, record in found:
            if record is None:
                raise NotIndexedError(
                    f"{each.address} is not indexed, so it cannot be tagged. Nothing was applied."
                )
        return self._edit(found, giving)

    def apply_automatic(self, documents: Iterable[int]) -> int:
        """Give these document ids the tags that reach the `auto_tag` setting, if it is set.

        Such tags are marked automatic, and are never evidence. Returns how many documents changed.
        """
        from lisd.model.settings import load_settings

        threshold = load_settings(self._store.folder).auto_tag
        if threshold is None:
            return 0
        judged = self._each(BitMap(documents), replace(_TAGS, min_score=threshold))
        return self._edit(self._records([a for a in judged if a.suggestions]), _automatically)

    def _each(self, documents: BitMap, wanted: Wanted) -> Iterator[Advice]:
        for start in range(0, len(documents), _BATCH):
            with self._store.read() as snapshot:
                corpus = Corpus(snapshot)
                for document in documents[start : start + _BATCH] & snapshot.everything:
                    yield _advice(corpus, stored_source(corpus, document), wanted)

    def _records(self, advice: list[Advice]) -> list[tuple[Advice, Document | None]]:
        with self._store.read() as snapshot:
            entries = [snapshot.files.get(os.fsencode(each.path), each.part) for each in advice]
            ids = [entry.document if entry else None for entry in entries]
            records = [None if id_ is None else snapshot.documents[id_] for id_ in ids]
        return list(zip(advice, records, strict=True))

    def _edit(
        self,
        found: list[tuple[Advice, Document | None]],
        give: Callable[[Sequence[str], Marks], Marks],
    ) -> int:
        from lisd.ingest.marking import edit_documents

        tags = {record.place[:2]: _tags(advice) for advice, record in found if record}
        if not tags:
            return 0
        records = [record for _, record in found if record]
        return edit_documents(self._store, records, lambda m: give(tags[m.place[:2]], m))


def _advice(corpus: Corpus, source: Source, wanted: Wanted) -> Advice:
    return Advice(source.path, source.part, advise(corpus, source.subject, wanted))


def _tags(advice: Advice) -> list[str]:
    return [suggestion.value for suggestion in advice.suggestions if suggestion.kind == "tag"]


def _automatically(tags: Sequence[str], marks: Marks) -> Marks:
    """The user may have given or rejected one of them since the document was judged."""
    new = without(tags, marks.tags + marks.rejected)
    return marks._replace(automatic=distinct(marks.automatic + new))
