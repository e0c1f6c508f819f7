# mypyc: compile
"""msgpack records."""

import datetime
import threading
from typing import Any, Final

import msgpack

_DATE: Final = 1  # msgpack's extension type for a day


class BadRecordError(Exception):
    """A record is missing or cannot be decoded. A transaction reports it as damage."""


def _pack_date(day: datetime.date) -> Any:
    return msgpack.ExtType(_DATE, day.toordinal().to_bytes(3))


def _unpack_date(code: int, data: bytes) -> datetime.date:
    return datetime.date.fromordinal(int.from_bytes(data))


# Setting a packer up costs more than packing a record, and threads cannot share one.
_local: Final = threading.local()


def pack(record: object) -> bytes:
    try:
        packer = _local.packer
    except AttributeError:
        packer = _local.packer = msgpack.Packer(
            default=_pack_date, unicode_errors="surrogateescape"
        )
    packed: bytes = packer.pack(record)
    return packed


def unpack(data: bytes) -> Any:
    """Lists come back as tuples."""
    try:
        return msgpack.unpackb(
            data, use_list=False, ext_hook=_unpack_date, unicode_errors="surrogateescape"
        )
    except ValueError as error:
        raise BadRecordError("a record cannot be decoded") from error


def encode(text: str) -> bytes:
    """Text as part of a key. It may come from a file name that is not UTF-8."""
    return text.encode("utf-8", "surrogatepass")
