"""Calls to the library, on threads, so that the screen never waits for one."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from lisd.library import Library
from lisd_cli.output import message

T = TypeVar("T")

_READERS = 3  # a slow query that is no longer wanted must not hold up the next


class Background:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._readers = ThreadPoolExecutor(_READERS)
        self._writer = ThreadPoolExecutor(1)
        self._unreported: list[Future[object]] = []

    def __enter__(self) -> "Background":
        return self

    def __exit__(self, *error: object) -> None:
        """Finish the writes that outlived the screen, and raise the first failure among them."""
        self._readers.shutdown(wait=False, cancel_futures=True)
        if not all(write.done() for write in self._unreported):
            message("Waiting to save your tags.")
        self._writer.shutdown()
        for write in self._unreported:
            write.result()

    async def read(self, call: Callable[[Library], T]) -> T:
        """If the caller is cancelled before the call has begun, it is never made."""
        return await asyncio.wrap_future(self._readers.submit(call, self.library))

    def write(self, call: Callable[[Library], object]) -> "Future[object]":
        """Writes are made in order, even if the user quits first."""
        self._unreported.append(self._writer.submit(call, self.library))
        return self._unreported[-1]

    async def outcome(self, write: "Future[object]") -> object:
        try:
            return await asyncio.shield(asyncio.wrap_future(write))
        finally:
            if write.done():
                self._unreported.remove(write)
