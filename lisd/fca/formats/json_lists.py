"""JSON, written as the `concepts` package does: names, and a list of positions per object.

Also read: the layout of FCAPS, and `{"object": ["attribute"]}`.
"""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from lisd.fca.context import Context
from lisd.fca.errors import ContextError
from lisd.fca.relation import Relation


def parse(text: str) -> Context:
    try:
        data = json.loads(text, object_pairs_hook=_without_duplicates)
    except json.JSONDecodeError as error:
        raise ContextError(f"line {error.lineno}: not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise ContextError("the JSON nests too deeply or holds too long a number") from None

    match data:
        case {"objects": objects, "properties": attributes, "context": list(rows)}:
            return _from_positions(objects, attributes, rows)
        case {"objects": objects, "attributes": attributes, "context": list(rows)}:
            return _from_positions(objects, attributes, rows)
        case [{"ObjNames": objects, "Params": {"AttrNames": attributes}}, {"Data": list(rows)}]:
            rows = [row.get("Inds") if isinstance(row, dict) else None for row in rows]
            return _from_positions(objects, attributes, rows)
        case dict() if "objects" not in map(str.lower, data):
            return Context(
                {name: _names(row, f"attributes of {name!r}") for name, row in data.items()}
            )
    raise ContextError(
        'expected the keys "objects", "properties" and "context", '
        "or a list of attributes under each object's name"
    )


def lines(context: Relation) -> Iterable[str]:
    return [json.dumps(fields(context))]


def fields(context: Relation) -> dict[str, object]:
    return {"objects": context.objects, "properties": context.attributes, "context": context.rows}


def _from_positions(objects: object, attributes: object, rows: list[Any]) -> Context:
    names, columns = _distinct(objects, "objects"), _distinct(attributes, "attributes")
    if len(rows) != len(names):
        raise ContextError(f"there are {len(rows)} rows for {len(names)} objects")
    described = {}
    for name, row in zip(names, rows, strict=True):
        if (
            not isinstance(row, list)
            or not all(type(i) is int and 0 <= i < len(columns) for i in row)
            or len(set(row)) < len(row)  # as in a row of 0 and 1, which would be misread
        ):
            raise ContextError(
                f"the row of {name!r} must list distinct attribute positions below {len(columns)}"
            )
        described[name] = [columns[i] for i in row]
    return Context(described, columns)


def _names(value: object, what: str) -> list[str]:
    if not isinstance(value, list) or not all(type(name) in (str, int) for name in value):
        raise ContextError(f"the {what} must be a list of names")
    return list(map(str, value))


def _distinct(value: object, what: str) -> list[str]:
    names = _names(value, what)
    for name, count in Counter(names).items():
        if count > 1:
            raise ContextError(f"duplicate name {name!r} among the {what}")
    return names


def _without_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    _distinct([key for key, _ in pairs], "keys")
    return dict(pairs)
