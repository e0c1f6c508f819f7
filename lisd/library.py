"""The public face of lisd, for the command, the daemon and scripts.

Only what a query needs is imported at the top, since `lisd query` must start at once.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lisd.model.errors import UsageError
from lisd.query.answer import answer
from lisd.query.language.parse import parse
from lisd.query.language.syntax import to_text
from lisd.query.locate import AnyPath, address
from lisd.query.results import Answer, Preview
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.rank import rank
from lisd.query.search.snippets import Snippets
from lisd.store.store import Store

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from lisd.fca.context import Context
    from lisd.ingest.progress import Progress
    from lisd.operations.indexing import IndexReport
    from lisd.operations.inspection import DocumentInfo, Status
    from lisd.operations.stems import Stems
    from lisd.operations.tagging import Tags
    from lisd.query.related import Neighbour
    from lisd.store.lattice import Counts
    from lisd.suggest.service import Suggestions


def default_store() -> str:
    """As platformdirs would answer; importing it would add a fifth to a query's time."""
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    data = os.environ.get("XDG_DATA_HOME", "").strip() or usual
    return os.environ.get("LISD_STORE") or os.path.join(data, "lisd")


class Library:
    """A store and the folders that it indexes. It may be shared between threads.

    Every call sees the store as it is at that moment, whatever other processes have written.
    A document is named by its path, or as FILE#PART if it is a message in a mailbox.
    """

    def __init__(self, path: AnyPath | None = None) -> None:
        self.path = _resolved(default_store() if path is None else path)
        self.store = Store(self.path)

    def __enter__(self) -> Library:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database and all caches. A later call opens it again."""
        self.store.release()

    # Keeping the index

    def index(
        self, *folders: AnyPath, progress: Progress | None = None, executor: Executor | None = None
    ) -> IndexReport:
        """Remember these folders, and bring the store up to date with all that it remembers."""
        from lisd.operations import indexing

        indexing.remember(self.store, folders)
        return indexing.update(self.store, ["/"], progress, executor)

    def refresh(self, paths: Iterable[AnyPath], progress: Progress | None = None) -> IndexReport:
        """Like `index`, but look only at and below these paths."""
        from lisd.operations import indexing

        return indexing.update(self.store, paths, progress)

    def forget(self, folder: AnyPath) -> IndexReport:
        """Stop indexing a folder. Its tags are kept, and return if it is indexed again."""
        from lisd.operations import indexing

        return indexing.forget(self.store, folder)

    @property
    def folders(self) -> list[str]:
        with self.store.read() as snapshot:
            return snapshot.facts.folder_names()

    @property
    def version(self) -> object:
        """Differs after any process has changed the store."""
        with self.store.read() as snapshot:
            return snapshot.version

    # Searching

    def query(self, query: str = "", *, limit: int = 10, any_word: bool = False) -> Answer:
        """The best hits, and the ways to narrow and widen the query.

        With `any_word` the query is free text, of which any word may match.
        """
        _check_limit(limit)
        node = parse(query, any_word)
        with self.store.read() as snapshot:
            text = to_text(node) if any_word else query
            return answer(Evaluator(snapshot), text, node, limit, feedback=any_word)

    def count(self, query: str = "", *, any_word: bool = False) -> int:
        node = parse(query, any_word)
        with self.store.read() as snapshot:
            return len(Evaluator(snapshot).documents(node))

    def paths(
        self, query: str = "", *, limit: int | None = None, any_word: bool = False
    ) -> list[str]:
        """The hits, the best first."""
        _check_limit(limit or 0)
        node = parse(query, any_word)
        with self.store.read() as snapshot:
            evaluator = Evaluator(snapshot)
            hits = evaluator.documents(node)
            ranked = rank(evaluator, node, hits, len(hits) if limit is None else limit, any_word)
            return [address(snapshot.documents[document]) for document, _ in ranked]

    def narrowed(self, query: str, condition: str) -> str:
        """The query that a refinement leads to."""
        from lisd.query.navigation.steps import narrowed

        with self.store.read() as snapshot:
            return narrowed(Evaluator(snapshot), query, condition)

    def unfinished(self, query: str) -> str:
        """What to ask while a query is being typed: `flut*` for `flut`, if only that has hits."""
        from lisd.query.navigation.steps import unfinished

        with self.store.read() as snapshot:
            return unfinished(Evaluator(snapshot), query)

    def preview(self, file: AnyPath, query: str = "") -> Preview:
        """A document's text, and where the query's words stand in it."""
        from lisd.operations.inspection import require_document

        node = parse(query)
        with self.store.read() as snapshot:
            document = require_document(self.store, snapshot, file)
            return Snippets(Evaluator(snapshot), node).preview(document)

    def related(self, file: AnyPath, *, limit: int = 10) -> list[Neighbour]:
        """The nearest documents, each with the concept that it shares with this one."""
        from lisd.operations.inspection import require_document
        from lisd.query.related import related

        _check_limit(limit)
        with self.store.read() as snapshot:
            return related(Evaluator(snapshot), require_document(self.store, snapshot, file), limit)

    @cached_property
    def tags(self) -> Tags:
        from lisd.operations.tagging import Tags

        return Tags(self.store)

    @cached_property
    def suggestions(self) -> Suggestions:
        from lisd.suggest.service import Suggestions

        return Suggestions(self.store)

    @cached_property
    def stems(self) -> Stems:
        from lisd.operations.stems import Stems

        return Stems(self.store)

    # Health

    def check(self, progress: Progress | None = None) -> list[str]:
        """Every inconsistency in the store; none if it is sound."""
        from lisd.operations.check import check

        return check(self.store, progress)

    def rebuild(self, progress: Progress | None = None) -> IndexReport:
        """Make a new database from the files and the journal, whatever state the old one is in."""
        from lisd.operations.recovery import rebuild

        return rebuild(self.store, progress)

    def backup(self, folder: AnyPath) -> None:
        """Copy the store, while it is in use, to a new folder that is then a store itself."""
        from lisd.operations.recovery import backup

        backup(self.store, _resolved(folder))

    # Looking inside

    def show(self, file: AnyPath) -> DocumentInfo:
        """A document's description, or why the file is not indexed."""
        from lisd.operations.inspection import show

        return show(self.store, file)

    def text(self, file: AnyPath, *, limit: int | None = None) -> str:
        """A document's text as it was indexed, or its first `limit` characters."""
        from lisd.operations.inspection import text

        return text(self.store, file, limit)

    def status(self) -> Status:
        from lisd.operations.inspection import status

        return status(self.store)

    def lattice_stats(self) -> Counts:
        with self.store.read() as snapshot:
            return snapshot.lattice.counts()

    def context(self, query: str = "") -> Context:
        """The hits and their descriptions, for `lisd.fca`."""
        from lisd.fca.context import Context
        from lisd.operations.inspection import descriptions

        return Context(descriptions(self.store, parse(query)))


def _resolved(path: AnyPath) -> Path:
    """Path's own methods raise RuntimeError for an unknown user or a loop of links."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def _check_limit(limit: int) -> None:
    if limit < 0:
        raise UsageError(f"a limit cannot be negative, and this is {limit}")
