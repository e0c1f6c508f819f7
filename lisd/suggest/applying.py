"""Accepting suggestions: which may be accepted, and the marks that they become."""

import os
from collections.abc import Callable, Iterable

from lisd.ingest.marking import edit_documents, giving, setting
from lisd.ingest.reconcile import reconcile
from lisd.model.errors import NotIndexedError, UsageError
from lisd.model.marks import Marks
from lisd.model.tags import distinct, without
from lisd.query.locate import canonical
from lisd.store.documents import Document
from lisd.store.store import Store
from lisd.suggest.advise import Wanted
from lisd.suggest.results import APPLICABLE, NO_FILE, Advice


def require_applicable(wanted: Wanted, files: Iterable[str]) -> None:
    if wanted.strict or not wanted.threshold:
        raise UsageError(
            "--apply with --all or --strict would accept unlikely suggestions; use --min-score"
        )
    if not set(APPLICABLE) & set(wanted.kinds):
        raise UsageError(
            "--apply accepts only tags and field values: lisd never moves or edits your files. "
            "--mv prints the commands that would move them."
        )
    if NO_FILE in files:
        raise UsageError("--apply needs indexed files, and standard input is none")


def accept(store: Store, advice: Iterable[Advice]) -> int:
    """All or nothing. New and changed files are indexed first, so no daemon is needed."""
    advice = [each for each in advice if _tags(each) or _values(each)]
    if advice:
        reconcile(store, {canonical(each.path) for each in advice})
    found = _records(store, advice)
    for each, record in found:
        if record is None:
            raise NotIndexedError(
                f"{each.address} is not indexed, so it cannot be marked. Nothing was applied."
            )
    return _edit(store, found, _as_own)


def accept_as_automatic(store: Store, advice: Iterable[Advice]) -> int:
    """A document that has gone since it was judged is passed over."""
    return _edit(store, _records(store, [each for each in advice if _tags(each)]), _as_automatic)


def _records(store: Store, advice: list[Advice]) -> list[tuple[Advice, Document | None]]:
    with store.read() as snapshot:
        entries = [snapshot.files.get(os.fsencode(each.path), each.part) for each in advice]
        ids = [entry.document if entry else None for entry in entries]
        records = [None if id_ is None else snapshot.documents[id_] for id_ in ids]
    return list(zip(advice, records, strict=True))


def _edit(
    store: Store,
    found: list[tuple[Advice, Document | None]],
    edit: Callable[[Advice, Marks], Marks],
) -> int:
    advice = {(record.path, record.part): each for each, record in found if record}
    if not advice:
        return 0
    records = [record for _, record in found if record]
    return edit_documents(store, records, lambda m: edit(advice[m.place.path, m.place.part], m))


def _tags(advice: Advice) -> list[str]:
    return [suggestion.value for suggestion in advice.suggestions if suggestion.kind == "tag"]


def _values(advice: Advice) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for suggestion in advice.suggestions:
        if suggestion.kind == "field":
            values.setdefault(suggestion.field, []).append(suggestion.value)
    return values


def _as_own(advice: Advice, marks: Marks) -> Marks:
    """A field that the user has set since the document was judged stays as it is."""
    for name, values in _values(advice).items():
        if name not in dict(marks.fields):
            marks = setting(name, values, marks)
    return giving(_tags(advice), marks)


def _as_automatic(advice: Advice, marks: Marks) -> Marks:
    """The user may have given or rejected one of the tags since the document was judged."""
    new = without(_tags(advice), marks.tags + marks.rejected)
    return marks._replace(automatic=distinct(marks.automatic + new))
