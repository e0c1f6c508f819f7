"""The user's own values of fields, which outrank those in the file."""

import datetime
import unicodedata
from collections.abc import Iterable
from functools import partial

from lisd.ingest import marking
from lisd.model.errors import UsageError
from lisd.model.values import field_name
from lisd.operations.selecting import select
from lisd.query.locate import AnyPath
from lisd.readers.content import MAX_FIELD
from lisd.readers.metadata import parse_date
from lisd.store.store import Store

Value = str | float | datetime.date


def set_field(
    store: Store,
    field: str,
    value: Value | Iterable[Value],
    files: Iterable[AnyPath],
    query: str | None,
) -> int:
    name = _name(field)
    values = [value] if isinstance(value, str | int | float | datetime.date) else value
    texts = list(dict.fromkeys(_text(name, each) for each in values))
    if not texts or (name == "date" and len(texts) > 1):
        raise UsageError(f"{name} takes {'one' if name == 'date' else 'a'} value")
    edit = partial(marking.setting, name, texts)
    return marking.edit_documents(store, select(store, files, query), edit)


def unset_field(store: Store, field: str, files: Iterable[AnyPath], query: str | None) -> int:
    edit = partial(marking.setting, _name(field), ())
    return marking.edit_documents(store, select(store, files, query), edit)


def _name(field: str) -> str:
    name = field_name(field).removeprefix("field.")
    if not name:
        raise UsageError(f"{field[:60]!r} cannot be the name of a field")
    if name in ("tag", "tags"):
        raise UsageError("tags have their own commands: `lisd tag add` and `lisd tag remove`")
    return name


def _text(name: str, value: Value) -> str:
    """A date is kept as 2024-03-25, however it was written."""
    text = " ".join(unicodedata.normalize("NFC", str(value)).split())
    if not text:
        raise UsageError(f"the value of {name} is empty. To take it back, run `lisd unset {name}`.")
    if len(text) > MAX_FIELD or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise UsageError(f"a value has at most {MAX_FIELD:,} printable characters")
    if name != "date":
        return text
    if date := parse_date(text):
        return date.isoformat()
    raise UsageError(f"{text!r} is no day, or could be two. Write it as in 2024-03-25.")
