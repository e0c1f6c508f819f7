# mypyc: compile
"""msgpack records, and the table of small named ones."""

from collections.abc import Callable
from typing import Any

import msgpack

from lisd.store.table import Table


class BadRecordError(Exception):
    """A record is missing or cannot be decoded. A transaction reports it as damage."""


# Setting a packer up costs more than packing a record.
pack: Callable[[object], bytes] = msgpack.Packer(unicode_errors="surrogateescape").pack


def unpack(data: bytes) -> Any:
    """Lists come back as tuples."""
    try:
        return msgpack.unpackb(data, use_list=False, unicode_errors="surrogateescape")
    except ValueError as error:
        raise BadRecordError("a record cannot be decoded") from error


def encode(text: str) -> bytes:
    """Text as part of a key. It may come from a file name that is not UTF-8."""
    return text.encode("utf-8", "surrogatepass")


class Meta:
    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self, name: str, default: Any) -> Any:
        data = self._table.get(name.encode())
        return default if data is None else unpack(data)

    def put(self, name: str, value: object) -> None:
        self._table.put(name.encode(), pack(value))
