"""winmail.dat, in which Outlook wraps a message's attachments and sometimes its body."""

import logging

from tnefparse import TNEF

from lisd.model.reasons import Cause, UnreadableError
from lisd.readers.mail.outlook import BODY, FILE_NAME, HTML, RTF, Item, as_mime

logging.getLogger("tnefparse").addHandler(logging.NullHandler())


def as_message(data: bytes) -> bytes:
    try:
        item = _item(TNEF(data, do_checksum=False))
    except MemoryError:
        raise
    except Exception as error:  # tnefparse has no error of its own, and damage raises any kind
        raise UnreadableError("damaged (not a whole winmail.dat)", Cause.DAMAGED) from error
    return as_mime(item)


def _item(wrapper: TNEF) -> Item:
    bodies = {BODY: wrapper.body, HTML: wrapper.htmlbody, RTF: wrapper._rtfbody}
    if bodies[RTF]:
        bodies[RTF] += b"\0\0\0"  # tnefparse strips the zeros that end it
    item = Item({tag: body for tag, body in bodies.items() if body})
    for attached in wrapper.attachments:
        inner = getattr(attached, "embed", None)
        try:
            name = attached.long_filename()
        except UnicodeDecodeError:  # it takes a short name for UTF-8
            name = attached._name
        item.attachments.append(({FILE_NAME: name}, _item(inner) if inner else attached.data))
    return item
