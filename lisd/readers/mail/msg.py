"""Outlook's .msg file: a compound file with a stream for each property ([MS-OXMSG])."""

import io
import re
import struct
from typing import BinaryIO

from olefile import OleFileIO
from olefile.olefile import OleDirectoryEntry

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.content import Content
from lisd.readers.mail.message import read_message
from lisd.readers.mail.outlook import ATTACHED_DATA, Item, Properties, as_mime, stored_value
from lisd.readers.original import Original

_FIXED = "__properties_version1.0"
_VARIABLE = re.compile(r"__substg1\.0_([0-7][0-9A-F]{3})(001E|001F|0102)")
_ATTACHED_ITEM = "__substg1.0_3701000D"
_FIXED_SIZES = {0x0003: 4, 0x0040: 8}  # by type: an integer, a time
# Bytes before the properties of fixed size
_FILE_HEADER, _ATTACHED_ITEM_HEADER, _OTHER_HEADER = 32, 24, 8
_BAD_FILE = (OSError, ValueError, IndexError, OverflowError, RecursionError, struct.error)


def claims(head: bytes, file: BinaryIO, extension: str) -> bool:
    try:
        return bool(OleFileIO(file).exists(_FIXED))
    except _BAD_FILE:
        return extension == "msg"


def read(original: Original) -> Content:
    try:
        compound = OleFileIO(io.BytesIO(original.data))
        item = _item(compound, compound.root, [], _FILE_HEADER)
    except _BAD_FILE as error:
        raise UnreadableError("damaged (not a whole Outlook message)", Cause.DAMAGED) from error
    return read_message(as_mime(item), original)


def _item(compound: OleFileIO, folder: OleDirectoryEntry, path: list[str], header: int) -> Item:
    item = Item(_properties(compound, folder, path, header))
    for entry in sorted(folder.kids, key=lambda entry: entry.name):
        if not entry.name.startswith(("__recip_", "__attach_")):
            continue
        below = [*path, entry.name]
        properties = _properties(compound, entry, below, _OTHER_HEADER)
        inner = entry.kids_dict.get(_ATTACHED_ITEM.lower())
        if entry.name.startswith("__recip_"):
            item.recipients.append(properties)
        elif inner and _FIXED in inner.kids_dict:
            attached = _item(compound, inner, [*below, inner.name], _ATTACHED_ITEM_HEADER)
            item.attachments.append((properties, attached))
        else:
            data = properties.get(ATTACHED_DATA)
            item.attachments.append((properties, data if isinstance(data, bytes) else b""))
    return item


def _properties(
    compound: OleFileIO, folder: OleDirectoryEntry, path: list[str], header: int
) -> Properties:
    properties: Properties = {}
    for entry in folder.kids:
        if named := _VARIABLE.fullmatch(entry.name):
            data = compound.openstream([*path, entry.name]).read()
            properties[int(named[1], 16)] = stored_value(int(named[2], 16), data)
        elif entry.name == _FIXED:
            table = compound.openstream([*path, entry.name]).read()[header:]
            for kind, tag, value in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
                if kind in _FIXED_SIZES:
                    properties[tag] = value[: _FIXED_SIZES[kind]]
    return properties
