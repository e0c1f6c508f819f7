"""What OCR has read, by each picture's key. It lies beside the database, to outlive a rebuild."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from lisd.model.recognition import PrintedLine, Recognition
from lisd.store.documents import Retry
from lisd.store.journal import replace_file


class Recognitions:
    def __init__(self, store: Path) -> None:
        self._folder = store / "ocr"

    def __bool__(self) -> bool:
        return any(self._files())

    def get(self, key: str) -> Recognition | Retry | None:
        """What was read, or when to try again, or None if it was never tried."""
        try:
            found = json.loads(self._file(key).read_bytes())
            if not isinstance(found[0], str):
                return Retry(*found)
            lines = (PrintedLine(text, tuple(map(tuple, corners))) for text, corners in found[1])
            return Recognition(found[0], tuple(lines))
        except (FileNotFoundError, ValueError, TypeError, LookupError):
            return None

    def of(self, keys: Iterable[str]) -> dict[str, Recognition]:
        return {key: found for key in keys if isinstance(found := self.get(key), Recognition)}

    def texts(self, keys: Iterable[str]) -> dict[str, str]:
        return {key: found.text for key, found in self.of(keys).items()}

    def put(self, key: str, found: Recognition | Retry) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        replace_file(self._file(key), json.dumps(found).encode())

    def keep_only(self, keys: Iterable[str]) -> None:
        for file in set(self._files()).difference(map(self._file, keys)):
            file.unlink(missing_ok=True)

    def copy_to(self, store: Path) -> None:
        for file in self._files():
            (store / "ocr").mkdir(mode=0o700, exist_ok=True)
            with suppress(FileNotFoundError):
                replace_file(store / "ocr" / file.name, file.read_bytes())

    def _files(self) -> Iterator[Path]:
        return iter(self._folder.glob("*"))

    def _file(self, key: str) -> Path:
        return self._folder / xxh3_128_hexdigest(key.encode())
