"""Read what is to be judged as indexing would: in another process, with limited time and memory."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from lisd.workers import Failure, run_each

if TYPE_CHECKING:
    from lisd.readers.content import Content, Part

_MOST_CHARACTERS = 500_000  # some 200 pages; it bounds the work that is left to the asking process


class Sample(NamedTuple):
    """As much of a document as is judged."""

    content: "Content"
    language: str


class Read(NamedTuple):
    path: bytes
    part: str
    found: Sample | Failure


def read_files(workers: Executor, paths: Iterable[bytes]) -> Iterator[Read]:
    """One for a document, and one for each part of a container."""
    for path, found in run_each(workers, _file, paths, _size):
        if isinstance(found, list):
            for part, sample in run_each(workers, partial(_part, path), found, lambda p: p.size):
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


def _file(path: bytes) -> "Sample | list[Part]":
    from lisd.readers.files import attribute_tags, read_file

    found = read_file(path)[1]
    return found if isinstance(found, list) else _sample(found, attribute_tags(path))


def _part(path: bytes, part: "Part") -> Sample:
    from lisd.readers.files import read_part

    return _sample(read_part(path, part), part.tags)


def _data(data: bytes) -> Sample:
    from lisd.readers.files import read_bytes

    return _sample(read_bytes(data))


def _sample(content: "Content", more_tags: tuple[str, ...] = ()) -> Sample:
    from lisd.text.languages import detect

    beginning = replace(
        content, text=content.text[:_MOST_CHARACTERS], tags=content.tags + more_tags
    )
    return Sample(beginning, detect(content.text))
