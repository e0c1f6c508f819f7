"""`Library.review`: the suggestions for untagged documents, grouped by tag, to be gone through."""

import os
import threading
from dataclasses import dataclass

from lisd.model.errors import LisdError
from lisd.model.tags import without
from lisd.store.snapshot import Snapshot
from lisd.store.store import Store
from lisd.suggest.advise import Wanted
from lisd.suggest.results import Advice, Suggestion
from lisd.suggest.service import Suggestions

# Someone looks at each of these, so they may be less sure than those that are applied unseen.
_WANTED = Wanted(("tag",), 0.4)


@dataclass(frozen=True, slots=True)
class Proposal:
    address: str
    title: str
    suggestion: Suggestion


@dataclass(frozen=True, slots=True)
class Backlog:
    tags: dict[str, list[Proposal]]  # the tag with the most first, and its likeliest first
    progress: float | None  # from 0 to 1, while documents are being judged
    is_current: bool  # nothing has changed since they were


class Review:
    """Judging a large backlog takes minutes, so it is done on a thread, and the result is kept.

    The list thus stays still while it is gone through: a proposal only drops out when it has been
    accepted or rejected, and returns if that is undone.
    """

    def __init__(self, store: Store, suggestions: Suggestions) -> None:
        self._store = store
        self._suggestions = suggestions
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._progress = 0.0
        self._closed = False
        self._advice: list[Advice] = []
        self._version: object = None
        self._failure: Exception | None = None

    def close(self) -> None:
        self._closed = True
        if self._thread:
            self._thread.join()

    def backlog(self, *, renew: bool = False, patience: float | None = None) -> Backlog:
        """It is judged the first time and, with `renew`, again if the store has changed.

        If that takes more than `patience` seconds, the earlier proposals are given meanwhile.
        """
        with self._store.read() as snapshot:
            version = snapshot.version
        with self._lock:
            is_due = self._version is None or (renew and self._version != version)
            if starts := is_due and not (self._is_judging() or self._failure):
                self._progress = 0.0
                self._thread = threading.Thread(target=self._judge, args=[version], daemon=True)
                self._thread.start()
        if self._thread and (starts or patience is None):
            self._thread.join(patience)
        failure, self._failure = self._failure, None
        if failure:
            raise failure
        progress = self._progress if self._is_judging() else None
        with self._store.read() as snapshot:
            return Backlog(_open(snapshot, self._advice), progress, self._version == version)

    def _is_judging(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def _judge(self, version: object) -> None:
        try:
            self._advice = self._suggestions.untagged(_WANTED, self._report)
            self._version = version
        except Exception as failure:  # it is raised to whoever asks next
            self._failure = failure

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._closed:
            raise LisdError("the library was closed")
        self._progress = done / total


def _open(snapshot: Snapshot, judged: list[Advice]) -> dict[str, list[Proposal]]:
    tags: dict[str, list[Proposal]] = {}
    for advice in judged:
        entry = snapshot.files.get(os.fsencode(advice.path), advice.part)
        if entry is None or entry.document is None:
            continue
        record = snapshot.documents[entry.document]
        decided = record.user_tags + snapshot.marks.live(entry.place).rejected
        title = record.title or os.path.basename(advice.path)
        for suggestion in advice.suggestions:
            if without([suggestion.value], decided):
                proposal = Proposal(advice.address, title, suggestion)
                tags.setdefault(suggestion.value, []).append(proposal)
    for proposals in tags.values():
        proposals.sort(key=lambda proposal: -proposal.suggestion.score)
    return dict(sorted(tags.items(), key=lambda item: (-len(item[1]), item[0])))
