# mypyc: compile
"""A library's fields. A field is a name, and a logic for each kind of value that it has.

Those that documents bring are read from the store, so a reader's new field needs no code here.
"""

import datetime
import os
from typing import Final

from pyroaring import BitMap

from lisd.model.addresses import address_of
from lisd.model.values import (
    ADDRESS_FIELDS,
    DATES,
    FORMAT_FIELDS,
    KINDS,
    NAMES,
    NUMBER_FIELDS,
    NUMBERS,
    FieldValue,
    field_name,
    kind_of,
    number_of,
    text_of,
)
from lisd.query.fields.dates import DateLogic
from lisd.query.fields.logic import Logic, Scope
from lisd.query.fields.numbers import NumberLogic
from lisd.query.fields.tags import TagLogic
from lisd.query.fields.taxonomy import FolderLogic, LanguageLogic, Taxonomy
from lisd.query.fields.texts import AddressLogic, IndexedLogic, NameLogic, SampledLogic, WordLogic
from lisd.query.language.numbers import interval_text
from lisd.query.language.syntax import BUILT_IN_FIELDS, OWN, Value
from lisd.store.columns import HAS, family_of
from lisd.store.documents import Labels
from lisd.store.snapshot import Snapshot


class Field:
    def __init__(self, name: str, logics: list[Logic], key: str = "") -> None:
        self.name = name  # as queries write it
        self.logics = logics  # that of the most documents comes first
        self.key = key  # as documents write it; empty for a built-in field

    def problem(self, formula: str) -> str:
        """Why none of its logics can read a formula; empty if one can."""
        problems = [logic.problem(formula) for logic in self.logics]
        return problems[0] if all(problems) else ""

    def documents(self, scope: Scope, formula: str) -> BitMap:
        found = [logic.documents(scope, formula) for logic in self.logics]
        return found[0] if len(found) == 1 else BitMap.union(*found)


def _path(labels: Labels) -> str:
    return address_of(os.fsdecode(labels[0]), labels[1])


def _file_name(labels: Labels) -> str:
    return _path(labels).rpartition("/")[2]


def _title(labels: Labels) -> str:
    return labels[2] or _file_name(labels)


def _author(labels: Labels) -> str:
    return labels[3]


BUILT_IN: Final = {
    logic.field: Field(logic.field, [logic])
    for logic in (
        Taxonomy("subject"),
        TagLogic("tag"),
        FolderLogic("in"),
        Taxonomy("type"),
        DateLogic("date", "date"),
        LanguageLogic("lang"),
        IndexedLogic("title", _title),
        IndexedLogic("author", _author),
        IndexedLogic("name", _file_name),
    )
}
BY_PATH: Final = Field("path", [IndexedLogic("path", _path)])  # only for sorting


class Fields:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._own: dict[str, Field] = snapshot.cached("fields", dict)

    def get(self, name: str) -> Field | None:
        """By its name in a query. None also for `about`, `has`, `is` and `path`."""
        if name in BUILT_IN_FIELDS:
            return BUILT_IN.get(name)
        return self.own(name.removeprefix(OWN)) or self.own(name)

    def own(self, key: str) -> Field | None:
        """A field that documents bring, by their name for it."""
        field = self._own.get(key)
        if field is None:
            kinds = self._kinds(key)
            if not kinds:
                return None
            field = self._own[key] = Field(_name(key), [_logic(key, kind) for kind in kinds], key)
        return field

    def _kinds(self, key: str) -> list[str]:
        columns = self._snapshot.columns.children(HAS, key) if key else []
        sizes = {column.value.rpartition("/")[2]: len(column.documents) for column in columns}
        kinds = sorted([kind for kind in sizes if kind in KINDS], key=lambda kind: -sizes[kind])
        if not kinds and key in FORMAT_FIELDS:
            return [NUMBERS if key in NUMBER_FIELDS else kind_of(key, key)]
        return kinds

    def own_keys(self, most: int | None = None) -> list[str]:
        """Of the fields that documents bring. With `most`, a longer list may be cut off."""

        def load() -> list[str]:
            found: dict[str, None] = {}
            for column in self._snapshot.columns.all(HAS):
                key, _, kind = column.value.rpartition("/")
                if kind in KINDS:
                    found[key] = None
                if most is not None and len(found) > most:
                    break
            return list(found)

        return self._snapshot.cached(("keys", most), load)

    def documents_having(self, key: str) -> BitMap:
        columns = self._snapshot.columns.children(HAS, key) if key else []
        if len(columns) == 1:
            return columns[0].documents
        return BitMap().union(*[column.documents for column in columns])

    def having(self, name: str) -> Value:
        """The condition that a document has some value of a field."""
        return Value("has", field_name(name))

    def condition(self, value: FieldValue) -> Value | None:
        """The narrowest that a value meets. None if it is not indexed, as an empty text is not."""
        key = field_name(value.name)
        kind, number = kind_of(key, value.value), number_of(value.value)
        if not kind:
            return None
        logic = _logic(key, kind)
        if isinstance(logic, SampledLogic):
            return Value(logic.field, logic.formula(text_of(value.value)))
        if isinstance(value.value, datetime.date):
            return Value(logic.field, text_of(value.value))
        assert number is not None
        return Value(logic.field, interval_text(number, number))

    # What the parser asks

    def names(self) -> list[str]:
        return list(dict.fromkeys([*BUILT_IN_FIELDS, *map(_name, self.own_keys()), *FORMAT_FIELDS]))

    def knows(self, name: str) -> bool:
        return name in BUILT_IN_FIELDS or self.get(name) is not None

    def problem(self, name: str, formula: str) -> str:
        field = self.get(name)
        return field.problem(formula) if field else ""


def _name(key: str) -> str:
    """A key that is taken, or that would not be read as a field, has a prefix."""
    is_plain = key[0].isalpha() and key not in BUILT_IN_FIELDS and not key.startswith(OWN)
    return key if is_plain else OWN + key


def _logic(key: str, kind: str) -> Logic:
    name = _name(key)
    if kind == NUMBERS:
        return NumberLogic(name, key)
    if kind == DATES:
        return DateLogic(name, family_of(kind, key))
    if kind == NAMES:
        return NameLogic(name, key)
    return AddressLogic(name, key) if key in ADDRESS_FIELDS else WordLogic(name, key)
