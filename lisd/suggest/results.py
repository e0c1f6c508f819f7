"""What `lisd suggest` returns. The field names are the keys of its JSON."""

from dataclasses import dataclass
from typing import Literal

from lisd.model.addresses import address_of

KindName = Literal["tag", "field", "folder", "topic"]
KINDS: tuple[KindName, ...] = ("tag", "field", "folder", "topic")
APPLICABLE: tuple[KindName, ...] = ("tag", "field")
Among = Literal["all", "tagged", "filed", "filled"]  # the last are those that have the field

NO_FILE = "-"  # the path of a text that is no file
WORTH_ACCEPTING = 0.6  # at even odds, one word used in another sense can be enough


@dataclass(frozen=True, slots=True)
class Evidence:
    """`query` has `documents` hits, and `having` of them have the suggested attribute."""

    query: str
    documents: int
    having: int
    among: Among  # the documents that the query looks at
    shared: tuple[str, ...]  # the words or attributes that those hits share with the newcomer
    examples: tuple[str, ...]  # a few of the hits that have the attribute, the nearest first


@dataclass(frozen=True, slots=True)
class Suggestion:
    attribute: str  # as a query: tag:grain, status:final, in:papers/2024 or about:wheat
    score: float  # the probability that it is right
    kind: KindName
    value: str  # the attribute without its field and quotes
    evidence: tuple[Evidence, ...]
    folder: str = ""  # for a folder, its whole path
    field: str = ""  # for a field's value, the name by which `lisd set` knows that field


@dataclass(frozen=True, slots=True)
class Advice:
    """One document's suggestions, in the order of KINDS, and of a kind the likeliest first."""

    path: str  # or NO_FILE
    part: str  # the message, if the file is a mailbox
    suggestions: tuple[Suggestion, ...]

    @property
    def address(self) -> str:
        """How commands name this document."""
        return address_of(self.path, self.part)
