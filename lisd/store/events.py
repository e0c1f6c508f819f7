"""What the journal holds, and the JSON form of each event. docs/store.md describes it."""

import os
from binascii import a2b_base64, b2a_base64
from datetime import date
from typing import Any, NamedTuple

from lisd.model.given import typed
from lisd.model.marks import Loan, Marks, Place, Said, State, Trace, Trail, lineage_of
from lisd.model.tags import clean_tag
from lisd.model.values import field_name

# Kinds of facts.
FOLDER = "folder"  # path
RULE = "rule"  # premise, conclusion
MANUAL = "manual"  # tag
_ARITY = {FOLDER: 1, RULE: 2, MANUAL: 1, "query rule": 2}

Record = dict[str, Any]


class Fact(NamedTuple):
    """A statement about the library starts or stops holding, such as ("rule", "a", "b")."""

    statement: tuple[str, ...]
    holds: bool = True


Event = Marks | Fact


def record_of(event: Event) -> Record:
    if isinstance(event, Fact):
        return {"fact": event.statement, "holds": event.holds}
    trail, trace = event.trail, event.trail.trace
    optional = {
        "was": [_place_record(place) for place in event.was],
        "lineage": trail.lineage.hex(),
        "changed": trail.changed,
        "state": trail.state is not State.CURRENT and trail.state.value,
        "given": trail.given,
        "former": trail.former and (os.fsdecode(trail.former[0]), trail.former[1]),
        "loan": trail.loan and {"lender": trail.loan.lender.hex(), **said_record(trail.loan.own)},
        "file": trace.size >= 0 and trace[:3],
        "uid": trace.uid.hex(),
        "sketch": b2a_base64(trace.sketch, newline=False).decode(),
    }
    return _place_record(event.place) | said_record(event.said) | _without_blanks(optional)


def said_record(said: Said) -> Record:
    tags, automatic, rejected, fields = said
    lists = {"tags": tags, "automatic": automatic, "rejected": rejected, "fields": dict(fields)}
    return _without_blanks(lists)


def _place_record(place: Place) -> Record:
    part = {"part": place.part} if place.part else {}
    return {"path": os.fsdecode(place.path), **part, "hash": place.digest.hex()}


def _without_blanks(record: Record) -> Record:
    return {key: value for key, value in record.items() if value}


def event_of(record: object) -> Event:
    """People edit journals, so nothing is taken on trust. Raises ValueError."""
    try:
        if not isinstance(record, dict):
            raise ValueError("it is no JSON object")
        event = _fact(record) if "fact" in record else marks_of(record)
        if isinstance(event, Marks):
            for tag in (*event.tags, *event.automatic, *event.rejected):
                if not clean_tag(tag):
                    raise ValueError(f"{tag!r} cannot be a tag")
        return event
    except KeyError as error:
        raise ValueError(f"{error} is missing") from error
    except (TypeError, AttributeError, IndexError) as error:
        raise ValueError(f"a value has the wrong type: {error}") from error


def _fact(record: Record) -> Fact:
    statement = _strings(record["fact"])
    if not statement or len(statement) - 1 != _ARITY.get(statement[0], len(statement) - 1):
        raise ValueError("the fact has too few or too many parts")
    if statement[0] == FOLDER and not os.path.isabs(statement[1]):
        raise ValueError("a folder's path must be absolute")
    return Fact(statement, bool(record["holds"]))


def marks_of(record: Record) -> Marks:
    former, loan = record.get("former"), record.get("loan")
    inode, modified, size = map(int, record.get("file", (0, 0, -1)))
    uid, sketch = bytes.fromhex(record.get("uid", "")), a2b_base64(record.get("sketch", ""))
    trail = Trail(
        bytes.fromhex(record.get("lineage", "")),
        int(record.get("changed", 0)),
        State(record.get("state", State.CURRENT)),
        bool(record.get("given")),
        (os.fsencode(former[0]), _strings(former)[1]) if former else None,
        Loan(bytes.fromhex(loan["lender"]), said_of(loan)) if loan else None,
        Trace(inode, modified, size, uid, sketch),
    )
    was = tuple(map(_place, record.get("was", ())))
    marks = Marks(_place(record), *said_of(record), trail, was)
    if not (trail.lineage or marks.is_empty()):  # only the place and the tags are required
        return marks._replace(trail=trail._replace(lineage=lineage_of(marks.place), given=True))
    return marks


def said_of(record: Record) -> Said:
    tags, automatic, rejected = (
        _strings(record.get(key, ())) for key in ("tags", "automatic", "rejected")
    )
    fields = tuple((name, _strings(values)) for name, values in record.get("fields", {}).items())
    for name, values in fields:
        if not name or name != field_name(name):
            raise ValueError(f"{name!r} cannot be the name of a field")
        if name == "date" and not (len(values) == 1 and isinstance(typed(values[0]), date)):
            raise ValueError("the date must be one day, written as in 2024-03-25")
    return tags, automatic, rejected, fields


def _place(record: Record) -> Place:
    path, part = _strings((record["path"], record.get("part", "")))
    return Place(os.fsencode(path), part, bytes.fromhex(record["hash"]))


def _strings(values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple):
        raise ValueError(f"{values!r} is no list")
    for value in values:
        if not isinstance(value, str) or "\0" in value:
            raise ValueError(f"{value!r} is no text")
        value.encode(errors="surrogateescape")  # refuses half a surrogate pair
    return tuple(values)
