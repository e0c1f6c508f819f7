"""Outlook's .pst and .ost files. Each item is given as a MIME message."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import pypff
from xxhash import xxh3_128_digest

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.container import Container, Key, Member
from lisd.readers.limits import MAX_MEMBER, Allowance, check_size
from lisd.readers.mail.labels import FLAGGED
from lisd.readers.mail.outlook import (
    ATTACHED_DATA,
    FLAG_STATUS,
    MESSAGE_ID,
    Item,
    Properties,
    as_mime,
    flags_of,
    stored_value,
)

_NORMAL_FOLDER, _TYPE_BITS = 0x02, 0x1F  # of an identifier; a search folder repeats others' items


def open_container(file: BinaryIO) -> Container:
    store = pypff.file()
    with _as_reason():
        store.open_file_object(file)
    return _Pst(store)


class _Pst(Container):
    """A key is the index of each folder on the way, and then that of the message."""

    def __init__(self, store: Any) -> None:
        self._store = store
        self._last: tuple[Key, Any] = (), None  # opening a folder reads its table of contents

    def members(self, allowance: Allowance) -> Iterator[Member]:
        with _as_reason():
            yield from self._members(self._store.root_folder, ())

    def _members(self, folder: Any, path: Key) -> Iterator[Member]:
        for index in range(folder.number_of_sub_messages):
            key = (*path, index)
            try:
                item = _item(folder.get_sub_message(index))
            except (OSError, MemoryError, UnreadableError):  # reading it gives the reason
                digest = xxh3_128_digest(repr(key).encode())
                yield Member(digest.hex(), 0, key, digest)
                continue
            tags = (FLAGGED,) if flags_of(item) else ()
            data = _unflagged(item)
            digest = self.digest(data)
            name = item.text(MESSAGE_ID).strip("<> ") or digest.hex()
            yield Member(name, len(data), key, digest, tags)
        for index, inner in enumerate(folder.sub_folders):
            if inner.identifier & _TYPE_BITS == _NORMAL_FOLDER:
                yield from self._members(inner, (*path, index))

    def load(self, key: Key) -> bytes:
        with _as_reason():
            path, folder = self._last
            if folder is None or path != key[:-1]:
                folder = self._store.root_folder
                for index in key[:-1]:
                    folder = folder.get_sub_folder(index)
                self._last = key[:-1], folder
            return _unflagged(_item(folder.get_sub_message(key[-1])))


def _unflagged(item: Item) -> bytes:
    """Flagging a message is no edit."""
    item.properties.pop(FLAG_STATUS, None)
    return as_mime(item)


def _item(message: Any) -> Item:
    item = Item(_properties(message.get_record_set(0)))
    if recipients := message.recipients:
        item.recipients = [_properties(one) for one in recipients.record_sets]
    total = 0
    for attachment in message.attachments if message.number_of_attachments else ():
        data = b""
        with suppress(OSError):  # pypff cannot open an attached message, which keeps its name
            total += attachment.size
            check_size(total, MAX_MEMBER)
            data = attachment.read_buffer(attachment.size)
        item.attachments.append((_properties(attachment.get_record_set(0)), data))
    return item


def _properties(records: Any) -> Properties:
    return {
        entry.entry_type: stored_value(entry.value_type, entry.data or b"")
        for entry in records.entries
        if entry.entry_type not in (None, ATTACHED_DATA)
    }


@contextmanager
def _as_reason() -> Iterator[None]:
    try:
        yield
    # For an item that it cannot make, pypff raises MemoryError or gives None.
    except (OSError, MemoryError, AttributeError, RecursionError) as error:
        raise UnreadableError("damaged (not a whole Outlook file)", Cause.DAMAGED) from error
