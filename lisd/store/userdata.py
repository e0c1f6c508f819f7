"""The journal as applied so far, in a form that can be looked up."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property

from xxhash import xxh3_64_digest, xxh3_128_digest

from lisd.model.marks import Marks, Place
from lisd.model.signs import signs_of_marks
from lisd.model.tags import Entailment
from lisd.store.events import FOLDER, RULE, Fact, marks_of, record_of
from lisd.store.meta import FACTS, Meta
from lisd.store.records import encode, pack, unpack
from lisd.store.table import Table

_PLACE, _SIGN, _UNSETTLED = b"p", b"s", b"u"  # how the keys of the marks table begin


class Facts:
    def __init__(self, meta: Meta) -> None:
        self._meta = meta
        self._statements: dict[tuple[str, ...], None] = dict.fromkeys(meta[FACTS])

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self._statements)

    def of(self, kind: str) -> list[tuple[str, ...]]:
        """What follows the kind in each such statement, oldest first."""
        return [statement[1:] for statement in self._statements if statement[0] == kind]

    @cached_property
    def folders(self) -> list[bytes]:
        return [os.fsencode(path) for path in self.folder_names()]

    def folder_names(self) -> list[str]:
        return [path for (path,) in self.of(FOLDER)]

    def entailment(self) -> Entailment:
        return Entailment(self.of(RULE))

    def holds(self, statement: tuple[str, ...]) -> bool:
        return statement in self._statements

    def apply(self, fact: Fact) -> None:
        self._statements.pop(fact.statement, None)
        if fact.holds:
            self._statements[fact.statement] = None
        vars(self).pop("folders", None)
        self._meta[FACTS] = tuple(self._statements)


class MarksTable:
    """Marks by place and by sign, and the addresses at which identity is yet to be settled."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def __bool__(self) -> bool:
        return len(self._table) > 0

    def __iter__(self) -> Iterator[Marks]:
        return (marks_of(unpack(data)) for _, data in self._table.scan(_PLACE))

    def get(self, place: Place) -> Marks:
        return self._get(_key(place)) or Marks(place)

    def live(self, place: Place) -> Marks:
        """Those that belong on a document at this place."""
        marks = self.get(place)
        return marks if marks.is_live else Marks(place)

    def with_signs(self, signs: Iterable[bytes]) -> list[Marks]:
        prefixes = [_SIGN + xxh3_64_digest(sign) for sign in signs]
        keys = {key[len(p) :]: None for p in prefixes for key, _ in self._table.scan(p)}
        return [marks for key in keys if (marks := self._get(key))]

    def has_sign(self, sign: bytes, but: Place | None = None) -> bool:
        prefix, own = _SIGN + xxh3_64_digest(sign), but and _key(but)
        return any(key[len(prefix) :] != own for key, _ in self._table.scan(prefix))

    def apply(self, marks: Marks) -> None:
        for place in (*marks.was, marks.place):
            if old := self._get(key := _key(place)):
                self._table.delete(_PLACE + key)
                for sign in signs_of_marks(old):
                    self._table.delete(_SIGN + xxh3_64_digest(sign) + key)
        if not marks.is_deletion():
            self._table.put(_PLACE + key, pack(record_of(marks._replace(was=()))))
            for sign in signs_of_marks(marks):
                self._table.put(_SIGN + xxh3_64_digest(sign) + key, b"")

    def unsettle(self, path: bytes, part: str) -> None:
        self._table.put(_UNSETTLED + _key(Place(path, part, b"")), pack((path, part)))

    def unsettled(self) -> list[tuple[bytes, str]]:
        return [unpack(data) for _, data in self._table.scan(_UNSETTLED)]

    def clear_unsettled(self) -> None:
        for key in [key for key, _ in self._table.scan(_UNSETTLED)]:
            self._table.delete(key)

    def _get(self, key: bytes) -> Marks | None:
        data = self._table.get(_PLACE + key)
        return None if data is None else marks_of(unpack(data))


def _key(place: Place) -> bytes:
    return xxh3_128_digest(b"\0".join((place.path, encode(place.part), place.digest)))
