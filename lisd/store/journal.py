"""The authority for what the user told lisd: an append-only file of JSON lines."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from lisd.model.errors import StoreError

_HEADER = rb'{"start": (\d+)}'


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

    @property
    def is_live(self) -> bool:
        return True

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


def replace_file(path: Path, data: bytes) -> None:
    """Durably, privately, and all at once."""
    with path.with_suffix(".new").open("wb") as file:
        os.fchmod(file.fileno(), 0o600)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, path)
    sync_folder(path.parent)


class LostJournalError(StoreError):
    """The journal lacks what a database has applied."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is missing or has been cut short. Run `lisd rebuild`, which writes it again "
            "from the database, or restore it from a backup."
        )


class Journal:
    """Only the holder of the writer lock changes it.

    A position is a byte offset plus the `start` on the first line. Rewriting the journal raises
    `start` past every earlier position, so a database that holds one replays it whole.
    """

    def __init__(self, store: Path) -> None:
        self.path = store / "journal.jsonl"

    def extent(self) -> tuple[int, int]:
        """The positions at which the file starts and ends."""
        try:
            with self.path.open("rb") as file:
                first, size = file.readline(100), os.fstat(file.fileno()).st_size
        except FileNotFoundError:
            raise LostJournalError(self.path) from None
        start = int(header[1]) if (header := re.match(_HEADER, first)) else 0
        return start, start + size

    def read(self, position: int = 0) -> tuple[list[Event], int]:
        """The events from a position on, and where they end. A crash may leave half a line."""
        start, end = self.extent()
        if end < position:
            raise LostJournalError(self.path)
        events: list[Event] = []
        position = max(position, start)
        if position < end:
            with self.path.open("rb") as lines:
                lines.seek(position - start)
                for line in lines:
                    if not line.endswith(b"\n"):
                        break
                    if line.strip() and not re.match(_HEADER, line):
                        events.append(self._decode(line, position - start))
                    position += len(line)
        return events, position

    def append(self, events: Iterable[Event], position: int) -> int:
        """Durably add events after the last whole line, and return the new end."""
        start, lines = self.extent()[0], _lines(events)
        with self.path.open("r+b") as file:
            file.truncate(position - start)
            file.seek(position - start)
            file.write(lines)
            file.flush()
            os.fsync(file.fileno())
        return position + len(lines)

    def rewrite(self, events: Iterable[Event], start: int) -> int:
        """Replace the history by events that have the same outcome, and return the new end."""
        data = b'{"start": %d}\n' % start + _lines(events)
        replace_file(self.path, data)
        return start + len(data)

    def _decode(self, line: bytes, offset: int) -> Event:
        import json  # here, since a query reads no journal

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
                "Run `lisd rebuild`. If that fails too, repair or delete the line first."
            ) from error


def _lines(events: Iterable[Event]) -> bytes:
    import json

    return "".join(json.dumps(_encode(event)) + "\n" for event in events).encode()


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
