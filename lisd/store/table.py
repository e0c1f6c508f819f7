# mypyc: compile
"""One named LMDB database, as seen from one transaction."""

from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any, Final

import lmdb
from xxhash import xxh3_64_hexdigest

_LONGEST: Final = 240  # two bounded parts and a prefix fit LMDB's 511 bytes


def number_key(number: int) -> bytes:
    """Big-endian, so that keys sort as the numbers do."""
    return number.to_bytes(4)


def bounded(key: bytes) -> bytes:
    """The key itself, or, if it is too long for LMDB, its start and a hash (no NULs)."""
    return key if len(key) < _LONGEST else key[: _LONGEST - 16] + xxh3_64_hexdigest(key).encode()


def searchable(prefix: bytes) -> bytes:
    """The part of a prefix that `bounded` leaves alone. A scan by it may give extra rows."""
    return prefix[: _LONGEST - 16]


class Table:
    """Bytes to bytes, in key order."""

    def __init__(self, transaction: "lmdb.Transaction[bytes]", database: Any) -> None:
        self._transaction = transaction
        self._database = database
        self._cursor = transaction.cursor(database)
        self.get = self._cursor.get

    def __len__(self) -> int:
        return self._transaction.stat(self._database)["entries"]

    def get_many(self, keys: Iterable[bytes]) -> list[tuple[bytes, bytes]]:
        """The rows that exist, in the order asked for."""
        return self._cursor.getmulti(keys)

    def scan(self, prefix: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        cursor = self._transaction.cursor(self._database)
        if cursor.set_range(prefix):
            for row in cursor:
                if not row[0].startswith(prefix):
                    return
                yield row

    def all_keys(self) -> Iterator[bytes]:
        return self._transaction.cursor(self._database).iternext(values=False)

    def has_keys_from(self, key: bytes) -> bool:
        return self._cursor.set_range(key)

    def last_key_before(self, key: bytes) -> bytes:
        """Empty if there is none."""
        cursor = self._cursor
        found = cursor.prev() if cursor.set_range(key) else cursor.last()
        return cursor.key() if found else b""

    def put(self, key: bytes, value: bytes) -> None:
        self._cursor.put(key, value)

    def append(self, key: bytes, value: bytes) -> None:
        """Like `put`, for keys that mostly come in order: those then fill whole pages."""
        if not self._cursor.put(key, value, append=True):
            self._cursor.put(key, value)

    def put_many(self, rows: list[tuple[bytes, bytes]]) -> None:
        """Write rows that are sorted by key. Past the last key, they fill whole pages."""
        if rows:
            self._cursor.putmulti(rows, append=not self.has_keys_from(rows[0][0]))

    def delete(self, key: bytes) -> None:
        self._transaction.delete(key, db=self._database)

    def update(self, changes: Mapping[bytes, bytes]) -> None:
        """Write in key order. An empty value deletes its key."""
        rows = []
        for row in changes.items():
            if row[1]:
                rows.append(row)
            else:
                self.delete(row[0])
        rows.sort(key=itemgetter(0))
        self.put_many(rows)

    def refill(self) -> None:
        """Write the rows again in order, which fills their pages."""
        rows = list(self._transaction.cursor(self._database))
        self.clear()
        self._transaction.cursor(self._database).putmulti(rows, append=True)

    def clear(self) -> None:
        self._transaction.drop(self._database, delete=False)
