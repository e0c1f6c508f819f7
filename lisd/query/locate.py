"""From a path as users type it, perhaps FILE#PART, to the store's entry."""

import os

from lisd.model.addresses import address_of
from lisd.store.documents import Document, Entry, Files

AnyPath = str | os.PathLike[str]


def canonical(path: AnyPath) -> bytes:
    """Absolute, with the links among its folders resolved, as a scan would name it."""
    folder, name = os.path.split(os.fsencode(path).rstrip(b"/") or b"/")
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def file_of(address: AnyPath) -> bytes | None:
    """The file on disk that holds a document."""
    text = os.fspath(address)
    while text and not os.path.isfile(text):
        text = text.rpartition("#")[0]
    return canonical(text) if text else None


def locate(files: Files, path: AnyPath) -> Entry | None:
    text = os.fspath(path)
    if not text or "\0" in text or not _is_encodable(text):
        return None
    if entry := _file(files, text):
        return entry
    position = len(text)
    while (position := text.rfind("#", 0, position)) > 0:
        if container := _file(files, text[:position]):
            return _part(files, container.path, text[position + 1 :])
    return None


def _file(files: Files, path: str) -> Entry | None:
    entry = files.get(os.fsencode(path)) or files.get(canonical(path))
    entry = entry or files.get(os.path.abspath(os.fsencode(path)))  # its folder became a link
    if entry and entry.digest:
        return entry
    target = files.get(os.path.realpath(os.fsencode(path)))
    return target if target and target.digest else entry


def _part(files: Files, path: bytes, name: str) -> Entry | None:
    """People copy a name with the brackets in which it stands."""
    return files.get(path, name) or files.get(path, name.strip("<>"))


def _is_encodable(path: str) -> bool:
    try:
        os.fsencode(path)
    except UnicodeError:
        return False
    return True


def documents_of(files: Files, entry: Entry) -> list[int]:
    """A file's document, or those in a container."""
    entries = files.parts(entry.path) if entry.is_container else [entry]
    return [entry.document for entry in entries if entry.document is not None]


def address(place: Entry | Document) -> str:
    """What `locate` takes."""
    return address_of(os.fsdecode(place.path), place.part)
