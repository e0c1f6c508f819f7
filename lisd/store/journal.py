"""The authority for what the user told lisd: an append-only file of JSON lines."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from lisd.model.errors import StoreError
from lisd.store.events import Event, event_of, record_of

_HEADER = rb'{"start": (\d+)}'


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
            f"{path} is missing, cut short or older than the database. Run `lisd rebuild`."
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
                    try:
                        if line.strip() and not re.match(_HEADER, line):
                            events.append(self._decode(line, position - start))
                    except StoreError:
                        if line.endswith(b"\n"):
                            raise
                        break
                    position += len(line)
        return events, position

    def append(self, events: Iterable[Event], position: int) -> int:
        """Durably add events after the last whole line, and return the new end."""
        start, lines = self.extent()[0], _lines(events)
        with self.path.open("r+b") as file:
            file.truncate(position - start)
            file.seek(max(position - start - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # an editor has left the last line open
                lines = b"\n" + lines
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
            return event_of(json.loads(line))
        except (ValueError, OverflowError, RecursionError) as error:
            raise StoreError(
                f"the line at byte {offset} of {self.path} is damaged ({error}). "
                "Run `lisd rebuild`. If that fails too, repair or delete the line first."
            ) from error


def _lines(events: Iterable[Event]) -> bytes:
    import json

    return "".join(json.dumps(record_of(event)) + "\n" for event in events).encode()
