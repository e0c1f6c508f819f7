"""A logical information system for a folder of documents."""

from typing import TYPE_CHECKING

from lisd.model.errors import LisdError

if TYPE_CHECKING:
    from lisd.library import Library

__all__ = ["Library", "LisdError"]


def __getattr__(name: str) -> object:
    """Lazy, so that `lisd.fca` and the reading processes do not load the store."""
    if name != "Library":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lisd.library import Library

    return Library
