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
from lisd.query.language.syntax import to_text
from lisd.query.locate import AnyPath, address
from lisd.query.results import Answer, FieldCount
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.listing import Order, listed
from lisd.store.store import Store

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from contextlib import AbstractContextManager

    from lisd.fca.context import Context
    from lisd.ingest.progress import Progress
    from lisd.operations.indexing import IndexReport
    from lisd.operations.inspection import DocumentInfo, Status
    from lisd.operations.page_images import PageImages
    from lisd.operations.reviewing import Review
    from lisd.operations.setting import Value
    from lisd.operations.stems import Stems
    from lisd.operations.tagging import Tags
    from lisd.operations.topics import Topics
    from lisd.operations.undoing import RecordedChange
    from lisd.operations.upkeep import Upkeep
    from lisd.query.duplicates.groups import DuplicateGroup
    from lisd.query.navigation.histograms import Bar
    from lisd.query.navigation.map import Map
    from lisd.query.navigation.surroundings import Surroundings
    from lisd.query.navigation.trail import Crumb
    from lisd.query.paging import DocumentPage
    from lisd.query.preview import Preview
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
    A document is named by its path, or as FILE#PART if it lies in a mailbox or an archive.
    """

    def __init__(self, path: AnyPath | None = None, *, progress: Progress | None = None) -> None:
        """A store of an earlier release is upgraded first, which `progress` is told about."""
        self.path = _resolved(default_store() if path is None else path)
        self.store = Store(self.path)
        if self.store.is_outdated():
            from lisd.ingest.progress import quiet
            from lisd.operations.upgrading import upgrade

            upgrade(self.store, progress or quiet)

    def __enter__(self) -> Library:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database and all caches. A later call opens it again."""
        for busy in filter(None, [vars(self).pop(n, None) for n in ("review", "page_images")]):
            busy.close()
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

    @cached_property
    def upkeep(self) -> Upkeep:
        from lisd.operations.upkeep import Upkeep

        return Upkeep(self.store)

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

    def query(
        self,
        query: str = "",
        *,
        limit: int = 10,
        any_word: bool = False,
        steps: int | None = None,
        sort: str | None = None,
        reverse: bool = False,
        offset: int = 0,
        fold: bool = False,
    ) -> Answer:
        """The best hits, and the ways to narrow and widen the query.

        With `any_word` the query is free text, of which any word may match. `steps` is the most
        refinements of each kind, and `sort` names a field by which to order the hits.
        """
        with self.store.read() as snapshot:
            evaluator = Evaluator(snapshot)
            node = evaluator.parse(query, any_word)
            text = to_text(node) if any_word else query
            return answer(
                evaluator, text, node, limit, any_word, Order(sort, reverse, offset, fold), steps
            )

    def count(self, query: str = "", *, any_word: bool = False) -> int:
        with self.store.read() as snapshot:
            evaluator = Evaluator(snapshot)
            return len(evaluator.documents(evaluator.parse(query, any_word)))

    def paths(
        self,
        query: str = "",
        *,
        limit: int | None = None,
        any_word: bool = False,
        sort: str | None = None,
        reverse: bool = False,
        offset: int = 0,
    ) -> list[str]:
        """The hits, the best first or in the order of the field `sort`."""
        with self.store.read() as snapshot:
            evaluator, order = Evaluator(snapshot), Order(sort, reverse, offset)
            node = evaluator.parse(query, any_word)
            found = listed(evaluator, node, evaluator.documents(node), limit, order, any_word)
            return [address(snapshot.documents[document]) for document, _ in found]

    def fields(self) -> list[FieldCount]:
        """Those that some document has, with their kinds and counts."""
        from lisd.query.fields.counts import field_counts

        with self.store.read() as snapshot:
            return field_counts(Evaluator(snapshot))

    def narrowed(self, query: str, condition: str, *others: str, negated: bool = False) -> str:
        """The query that a refinement leads to. Several are joined by OR, or all left out."""
        from lisd.query.navigation.steps import narrowed

        with self.store.read() as snapshot:
            return narrowed(Evaluator(snapshot), query, condition, others, negated)

    def unfinished(self, query: str) -> str:
        """What to ask while a query is being typed: `flut*` for `flut`, if only that has hits."""
        from lisd.query.navigation.steps import unfinished

        with self.store.read() as snapshot:
            return unfinished(Evaluator(snapshot), query)

    def preview(self, file: AnyPath, query: str = "", *, after: int | None = None) -> Preview:
        """A document's text around its best passage, or its next match `after` a position."""
        from lisd.operations.inspection import require_document
        from lisd.query.preview import preview

        with self.store.read() as snapshot:
            node = Evaluator(snapshot).parse(query)
            document = require_document(self.store, snapshot, file)
            return preview(Evaluator(snapshot), node, document, after)

    def trail(self, query: str) -> list[Crumb]:
        """The query's conditions, each with the queries that drop, negate or widen it."""
        from lisd.query.navigation.trail import trail

        with self.store.read() as snapshot:
            return trail(Evaluator(snapshot).parse(query))

    def histogram(self, field: str, query: str = "") -> list[Bar]:
        """How the hits are spread over a field's dates or numbers."""
        from lisd.query.navigation.histograms import histogram

        with self.store.read() as snapshot:
            evaluator = Evaluator(snapshot)
            return histogram(evaluator, evaluator.parse(query), field)

    def surroundings(self, query: str = "") -> Surroundings | None:
        """The query's concept in the stored lattice, with those above, beside and below it."""
        from lisd.query.navigation.surroundings import surroundings

        with self.store.read() as snapshot:
            evaluator = Evaluator(snapshot)
            return surroundings(evaluator, evaluator.parse(query))

    def page(self, file: AnyPath, query: str = "", *, number: int | None = None) -> DocumentPage:
        """A page of a document, with the query's matches. By default, that of the best passage."""
        from lisd.operations.inspection import require_document
        from lisd.query.paging import page_of

        with self.store.read() as snapshot:
            evaluator, document = Evaluator(snapshot), require_document(self.store, snapshot, file)
            return page_of(evaluator, evaluator.parse(query), document, number)

    @cached_property
    def page_images(self) -> PageImages:
        from lisd.operations.page_images import PageImages

        return PageImages(self.store)

    def map(self, query: str = "") -> Map:
        """The subjects of the hits, as an outline."""
        from lisd.query.navigation.map import map_of

        with self.store.read() as snapshot:
            evaluator = Evaluator(snapshot)
            return map_of(evaluator, evaluator.parse(query))

    def duplicates(self, query: str = "") -> list[DuplicateGroup]:
        """The groups of copies and versions to which any hit belongs."""
        from lisd.query.duplicates.groups import duplicates

        with self.store.read() as snapshot:
            evaluator = Evaluator(snapshot)
            return duplicates(snapshot, evaluator.documents(evaluator.parse(query)))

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

    def set(
        self, field: str, value: Value | Iterable[Value], *files: AnyPath, query: str | None = None
    ) -> int:
        """Give documents a value of your own, or several. Returns how many changed."""
        from lisd.operations.setting import set_field

        return set_field(self.store, field, value, files, query)

    def unset(self, field: str, *files: AnyPath, query: str | None = None) -> int:
        """Take your own values back, so that the file's hold again."""
        from lisd.operations.setting import unset_field

        return unset_field(self.store, field, files, query)

    @cached_property
    def suggestions(self) -> Suggestions:
        from lisd.suggest.service import Suggestions

        return Suggestions(self.store)

    @cached_property
    def review(self) -> Review:
        from lisd.operations.reviewing import Review

        return Review(self.store, self.suggestions)

    def recording(
        self, *files: AnyPath, query: str | None = None
    ) -> AbstractContextManager[RecordedChange]:
        """Notes what a `with` block does to these documents' tags and fields, for `undo`."""
        from lisd.operations.undoing import recording

        return recording(self.store, files, query)

    def undo(self, change: RecordedChange) -> int:
        """Take a recorded change back, and nothing else. Returns how many documents changed."""
        from lisd.operations.undoing import undo

        return undo(self.store, change)

    @cached_property
    def topics(self) -> Topics:
        from lisd.operations.topics import Topics

        return Topics(self.store)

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

    def raw(self, file: AnyPath) -> bytes:
        """The message, archive member or file itself, as it is on the disk now."""
        from lisd.operations.originals import raw

        return raw(self.store, file)

    def status(self) -> Status:
        from lisd.operations.inspection import status

        return status(self.store)

    def lattice_stats(self) -> Counts:
        with self.store.read() as snapshot:
            return snapshot.lattice.counts()

    def context(self, query: str = "", fields: Iterable[str] = ()) -> Context:
        """The hits with their descriptions and their values of these fields, for `lisd.fca`."""
        from lisd.operations.contexts import context_of

        return context_of(self.store, query, fields)


def _resolved(path: AnyPath) -> Path:
    """Path's own methods raise RuntimeError for an unknown user or a loop of links."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def _check_limit(limit: int) -> None:
    if limit < 0:
        raise UsageError(f"a limit cannot be negative, and this is {limit}")
