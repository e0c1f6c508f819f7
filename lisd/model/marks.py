"""What the user has said about a document, and how that document is known again."""

from enum import StrEnum
from typing import NamedTuple

from xxhash import xxh3_64_digest

from lisd.model.tags import distinct, without

Given = tuple[tuple[str, tuple[str, ...]], ...]
"""Fields by name, each with its values as the user typed them."""

Said = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...], Given]
"""Tags, automatic tags, rejected tags and fields."""

NOTHING: Said = ((), (), (), ())


def joined(first: Said, second: Said) -> Said:
    """A tag outranks its rejection, and the first's value of a field outranks the second's."""
    tags = distinct(first[0] + second[0])
    rejected = without(distinct(first[2] + second[2]), tags)
    automatic = without(distinct(first[1] + second[1]), tags + rejected)
    return tags, automatic, rejected, tuple((dict(second[3]) | dict(first[3])).items())


class Place(NamedTuple):
    """Some content at some address."""

    path: bytes
    part: str
    digest: bytes

    @property
    def address(self) -> tuple[bytes, str]:
        return self.path, self.part


def lineage_of(first: Place) -> bytes:
    return xxh3_64_digest(repr(first).encode())


class Trace(NamedTuple):
    """The signs by which a document is recognised when its place has changed."""

    inode: int = 0  # none for a part of a container
    modified: int = 0  # in nanoseconds
    size: int = -1
    uid: bytes = b""  # a hash of a message's Message-ID
    sketch: bytes = b""  # of its words; see `lisd.ingest.identity.likeness`


class State(StrEnum):
    CURRENT = "current"  # the document is at its place, for all that lisd has seen
    VACATED = "vacated"  # the place was seen without it
    RETIRED = "retired"  # the marks have passed on, and are kept in case this content returns


class Loan(NamedTuple):
    """Marks that a document has only because it overwrote an unrelated one."""

    lender: bytes  # the overwritten content's digest. If that turns up, the loan ends.
    own: Said  # what is then left


class Trail(NamedTuple):
    lineage: bytes = b""  # the same for all marks that were passed on from one document
    changed: int = 0  # when, in nanoseconds
    state: State = State.CURRENT
    given: bool = False  # the user said it of this very content, and not of an earlier version
    former: tuple[bytes, str] | None = None  # the address from which the file was renamed
    loan: Loan | None = None
    trace: Trace = Trace()


class Marks(NamedTuple):
    """Everything said about one document through lisd. As an event, it replaces what was said.

    Marks that say nothing but have a trail mean that the user has taken everything back.
    """

    place: Place
    tags: tuple[str, ...] = ()
    automatic: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    fields: Given = ()
    trail: Trail = Trail()
    was: tuple[Place, ...] = ()  # other places, whose marks this event deletes

    @property
    def said(self) -> Said:
        return self.tags, self.automatic, self.rejected, self.fields

    def saying(self, said: Said) -> "Marks":
        return Marks(self.place, *said, self.trail, self.was)

    @property
    def is_live(self) -> bool:
        return self.trail.state is not State.RETIRED

    def is_empty(self) -> bool:
        return self.said == NOTHING

    def is_deletion(self) -> bool:
        return self.is_empty() and not self.trail.lineage
