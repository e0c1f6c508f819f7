"""The authority for what the user told lisd: an append-only file of JSON lines."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from lisd.errors import StoreError


class Place(NamedTuple):
    """How the journal names a document."""

    path: bytes
    part: str
    digest: bytes


class Marks(NamedTuple):
    """Everything said about one document through lisd. As an event, it replaces what was said."""

    place: Place
    tags: tuple[str, ...] = ()
    automatic: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    was: tuple[Place, ...] = ()  # earlier places of the document, whose marks these succeed

    def is_empty(self) -> bool:
        return not (self.tags or self.automatic or self.rejected)


class Fact(NamedTuple):
    """A statement about the library starts or stops holding, such as ("rule", "a", "b")."""

    statement: tuple[str, ...]
    holds: bool = True


Event = Marks | Fact


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Journal:
    """Positions are byte offsets. Only the holder of the writer lock appends."""

    def __init__(self, store: Path) -> None:
        self.path = store / "journal.jsonl"

    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except FileNotFoundError:
            raise StoreError(f"{self.path} is missing. Restore it from a backup.") from None

    def read(self, start: int = 0) -> tuple[list[Event], int]:
        """The events from `start` on, and where they end. A crash may leave half a last line."""
        size = self.size()
        if size < start:
            raise StoreError(f"{self.path} has been cut short. Restore it from a backup.")
        events: list[Event] = []
        if size > start:
            with self.path.open("rb") as lines:
                lines.seek(start)
                for line in lines:
                    if line.endswith(b"\n"):
                        events.append(self._decode(line, start))
                        start += len(line)
        return events, start

    def append(self, events: Iterable[Event], end: int) -> int:
        """Durably add events after the last whole line, and return the new end."""
        with self.path.open("r+b") as file:
            file.truncate(end)
            file.seek(end)
            file.writelines(json.dumps(_encode(event)).encode() + b"\n" for event in events)
            file.flush()
            os.fsync(file.fileno())
            return file.tell()

    def _decode(self, line: bytes, offset: int) -> Event:
        try:
            record = json.loads(line)
            if "fact" in record:
                return Fact(tuple(record["fact"]), record["holds"])
            lists = (tuple(record.get(key, ())) for key in ("tags", "automatic", "rejected"))
            was = tuple(map(_place, record.get("was", ())))
            return Marks._make((_place(record), *lists, was))
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"the line at byte {offset} of {self.path} is damaged ({error}). "
                "Repair or delete that line, then run `lisd rebuild`."
            ) from error


def _place(record: dict[str, Any]) -> Place:
    return Place(os.fsencode(record["path"]), record.get("part", ""), bytes.fromhex(record["hash"]))


def _encode_place(place: Place) -> dict[str, Any]:
    part = {"part": place.part} if place.part else {}
    return {"path": os.fsdecode(place.path), **part, "hash": place.digest.hex()}


def _encode(event: Event) -> dict[str, Any]:
    if isinstance(event, Fact):
        return {"fact": event.statement, "holds": event.holds}
    lists = {
        "tags": event.tags,
        "automatic": event.automatic,
        "rejected": event.rejected,
        "was": [_encode_place(place) for place in event.was],
    }
    return _encode_place(event.place) | {key: items for key, items in lists.items() if items}
