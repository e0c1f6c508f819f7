"""From a path as users type it, perhaps FILE#PART, to the store's entry."""

import os

from lisd.model.addresses import address_of
from lisd.store.documents import Document, Entry, Files

AnyPath = str | os.PathLike[str]


def canonical(path: AnyPath) -> bytes:
    """Absolute, with the links among its folders resolved, as a scan would name it."""
    folder, name = os.path.split(os.fsencode(path).rstrip(b"/") or b"/")
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def locate(files: Files, path: AnyPath) -> Entry | None:
    text = os.fspath(path)
    if not text or "\0" in text or not _is_encodable(text):
        return None
    if entry := _file(files, text):
        return entry
    position = len(text)
    while (position := text.rfind("#", 0, position)) > 0:
        if mailbox := _file(files, text[:position]):
            return files.get(mailbox.path, text[position + 1 :].strip("<>"))
    return None


def _file(files: Files, path: str) -> Entry | None:
    entry = files.get(os.fsencode(path)) or files.get(canonical(path))
    if entry and not entry.reason:
        return entry
    target = files.get(os.path.realpath(os.fsencode(path)))
    return target if target and not target.reason else entry


def _is_encodable(path: str) -> bool:
    try:
        os.fsencode(path)
    except UnicodeError:
        return False
    return True


def documents_of(files: Files, entry: Entry) -> list[int]:
    """A file's document, or a mailbox's messages."""
    entries = [entry] if entry.part or entry.document is not None else files.messages(entry.path)
    return [entry.document for entry in entries if entry.document is not None]


def address(place: Entry | Document) -> str:
    """What `locate` takes."""
    return address_of(os.fsdecode(place.path), place.part)
