"""A winmail.dat that was saved as a file of its own."""

from lisd.readers.content import Content
from lisd.readers.mail.message import read_message
from lisd.readers.mail.winmail import as_message
from lisd.readers.original import Original


def read(original: Original) -> Content:
    return read_message(as_message(original.data), original)
