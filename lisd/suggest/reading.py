"""Read what is to be judged as indexing would: in another process, with limited time and memory."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lisd.model.settings import Settings, load_settings
from lisd.workers import Failure, run_each

if TYPE_CHECKING:
    from lisd.readers.content import Content, Part

_MOST_CHARACTERS = 500_000  # some 200 pages; it bounds the work that is left to the asking process
_ENOUGH_CHARACTERS = 1500  # half a page, which is more than a scanner's stamp or a covering note
_MOST_PICTURES = 2  # each takes seconds


class Sample(NamedTuple):
    """As much of a document as is judged."""

    content: "Content"
    language: str


class Read(NamedTuple):
    path: bytes
    part: str
    found: Sample | Failure


def read_files(workers: Executor, store_folder: Path, paths: Iterable[bytes]) -> Iterator[Read]:
    """One for a document, and one for each part of a container."""
    settings = load_settings(store_folder)
    for path, found in run_each(workers, partial(_file, settings), paths, _size):
        if isinstance(found, list):
            read_part = partial(_part, settings, path)
            for part, sample in run_each(workers, read_part, found, lambda part: part.size):
                yield Read(path, part.name, sample)
        else:
            yield Read(path, "", found)


def read_data(workers: Executor, data: bytes) -> Sample | Failure:
    ((_, found),) = run_each(workers, _data, [data], len)
    return found


def _size(path: bytes) -> int:
    with suppress(OSError, ValueError):  # the reader names the cause
        return os.path.getsize(path)
    return 0


# These run in the workers, which alone need the readers and the language model.


def _file(settings: Settings, path: bytes) -> "Sample | list[Part]":
    from lisd.readers.files import attribute_tags, read_file

    found = read_file(path)[1]
    if isinstance(found, list):
        return found
    if recognised := _recognised(settings, path, None, found):
        found = read_file(path, recognised)[1]
    return found if isinstance(found, list) else _sample(found, attribute_tags(path))


def _part(settings: Settings, path: bytes, part: "Part") -> Sample:
    from lisd.readers.files import read_part

    content = read_part(path, part)
    if recognised := _recognised(settings, path, part, content):
        content = read_part(path, part, recognised)
    return _sample(content, part.tags)


def _recognised(
    settings: Settings, path: bytes, part: "Part | None", content: "Content"
) -> dict[str, str]:
    """The text of a scan's first pages. A document with text enough of its own does without."""
    if not (settings.ocr and content.pictures) or len(content.text) > _ENOUGH_CHARACTERS:
        return {}
    from lisd.readers.ocr import is_installed, recognise

    models = os.path.expanduser(settings.ocr_models) or None
    keys = content.pictures[:_MOST_PICTURES] if is_installed() else ()
    return {key: recognise(path, part, key, models) for key in keys}


def _data(data: bytes) -> Sample:
    from lisd.readers.files import read_bytes

    return _sample(read_bytes(data))


def _sample(content: "Content", more_tags: tuple[str, ...] = ()) -> Sample:
    from lisd.text.languages import detect

    beginning = replace(
        content, text=content.text[:_MOST_CHARACTERS], tags=content.tags + more_tags
    )
    return Sample(beginning, detect(content.text))
