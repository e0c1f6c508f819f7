"""The list of a library's fields."""

from pyroaring import BitMap

from lisd.query.fields.catalogue import BUILT_IN, Field, Fields
from lisd.query.fields.logic import Scope
from lisd.query.fields.taxonomy import Taxonomy
from lisd.query.language.syntax import Value
from lisd.query.results import FieldCount


def field_counts(scope: Scope) -> list[FieldCount]:
    """Those that some document has: first the built-in ones, then the commonest."""
    fields = Fields(scope.snapshot)
    built_in = [_count(field, _having(scope, field)) for field in BUILT_IN.values()]
    own = [
        _count(field, fields.documents_having(field.key))
        for field in map(fields.own, fields.own_keys())
        if field
    ]
    own.sort(key=lambda entry: (-entry.count, entry.name))
    return [entry for entry in built_in + own if entry.count]


def _count(field: Field, documents: BitMap) -> FieldCount:
    return FieldCount(field.name, field.logics[0].kind, len(documents), not field.key)


def _having(scope: Scope, field: Field) -> BitMap:
    logic = field.logics[0]
    if isinstance(logic, Taxonomy):
        return BitMap().union(*(column.documents for column in logic.children(scope, "")))
    if field.name == "name":
        return scope.snapshot.everything
    return scope.documents(Value("has", field.name))
