"""Why a file gives no text. Behaviour depends on the cause, never on the wording."""

from enum import StrEnum
from typing import NamedTuple

from lisd.model.errors import LisdError


class Cause(StrEnum):
    """The values are stored, and stand in JSON."""

    NOT_A_DOCUMENT = "not a document"  # a video, a program
    LINK = "link"
    DAMAGED = "damaged"
    LOCKED = "locked"
    NO_TEXT = "no text"  # a scan or a picture
    TOO_LARGE = "too large"
    ABRIDGED = "abridged"  # only the beginning was indexed
    IGNORED = "ignored"
    DENIED = "denied"
    MEMORY = "memory"
    TIME = "time"
    CRASH = "crash"
    IO = "i/o"
    CHANGED = "changed"  # since the scan saw it
    UNKNOWN = "unknown"  # it was left out by a release that noted no cause

    @property
    def may_pass(self) -> bool:
        """Whether the same file may well be readable later."""
        return self in (Cause.MEMORY, Cause.TIME, Cause.CRASH, Cause.IO, Cause.CHANGED)


class Reason(NamedTuple):
    cause: Cause
    text: str  # for people, such as "needs a password"


NO_MEMORY = Reason(Cause.MEMORY, "needs too much memory to read")


class UnreadableError(LisdError):
    def __init__(self, text: str, cause: Cause = Cause.DAMAGED) -> None:
        super().__init__(text)
        self.cause = cause

    @property
    def reason(self) -> Reason:
        return Reason(self.cause, str(self).encode(errors="replace").decode())
