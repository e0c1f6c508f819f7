"""Reading the scans and pictures that `Content.pictures` lists. It needs the extra `ocr`."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from lisd.model.reasons import Cause, UnreadableError
from lisd.model.recognition import Recognition
from lisd.readers.content import Part
from lisd.readers.disk import opened
from lisd.readers.files import visit_file, visit_part
from lisd.readers.original import Visit

if TYPE_CHECKING:
    from PIL.Image import Image

# ONNX Runtime reports its use to Microsoft from the moment it starts, unless it finds this.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def recognise(path: bytes, part: Part | None, key: str, models: str | None = None) -> str:
    """The text of one picture; empty if it has none."""
    return recognition_of(path, part, key, models).text


def recognition_of(path: bytes, part: Part | None, key: str, models: str | None) -> Recognition:
    """That text, and where its lines lie. It takes seconds, on one thread.

    `models` is a folder of models to use in place of RapidOCR's own. Raises SettingsError if they
    cannot be used, and UnreadableError if the picture is damaged or no longer in the document.
    """
    from lisd.readers.ocr.engine import engine_for

    with opened(path) as file:
        load = _pictures(path, part, file.version).get(key)
    if load is None:
        raise UnreadableError("no longer has that picture", Cause.CHANGED)
    return engine_for(models).recognition_of(load())


@lru_cache(maxsize=1)  # or a scanned book would be read once for each of its pages
def _pictures(path: bytes, part: Part | None, version: object) -> dict[str, Callable[[], Image]]:
    visit = Visit({})
    if part is None:
        visit_file(path, visit)
    else:
        visit_part(path, part, visit)
    return visit.pictures
