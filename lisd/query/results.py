"""What a query returns. The field names are the keys of its JSON."""

from dataclasses import dataclass
from typing import Literal

from lisd.model.addresses import address_of

Kind = Literal["subject", "topic", "tag", "folder", "type", "date", "language", "field", "rest"]


def place_name(section: str | None, line: int | None) -> str:
    return section or (f"line {line}" if line else "")


@dataclass(frozen=True, slots=True)
class Hit:
    path: str
    part: str  # the message, if the file is a mailbox
    title: str
    score: float
    tags: tuple[str, ...]
    date: str
    snippet: str
    highlights: tuple[tuple[int, int], ...]  # where the query's words start and end in the snippet
    page: int | None = None  # of the snippet; from 1, as viewers count
    line: int | None = None  # from 1, in a file that an editor can open
    section: str | None = None  # such as "page 3", "sheet Costs" or "attachment plan.pdf, page 2"
    copies: int = 0  # other hits that are copies or versions of it, and are not listed

    @property
    def where(self) -> str:
        """Where in the document the snippet stands."""
        return place_name(self.section, self.line)

    @property
    def address(self) -> str:
        """How commands name this document."""
        return address_of(self.path, self.part)


@dataclass(frozen=True, slots=True)
class Refinement:
    """Adding `add` to the query leaves `count` hits. Each of `also` leaves the very same ones."""

    add: str
    count: int
    kind: Kind
    also: tuple[str, ...] = ()
    field: str = ""  # what `add` asks about, such as "about", "in" or "rating"; empty for the rest


@dataclass(frozen=True, slots=True)
class Way:
    """Another query, with its number of hits."""

    query: str
    count: int


@dataclass(frozen=True, slots=True)
class FieldCount:
    name: str  # as queries write it
    kind: str  # "words", "names", "numbers" or "dates": that of most of its documents
    count: int  # the documents that have a value
    built_in: bool


@dataclass(frozen=True, slots=True)
class Answer:
    query: str
    count: int
    documents: tuple[Hit, ...]
    shared: tuple[str, ...] = ()  # conditions that hold for every hit
    refinements: tuple[Refinement, ...] = ()
    broader: tuple[Way, ...] = ()
    nearby: tuple[Way, ...] = ()
    blame: tuple[str, ...] = ()  # with no hits: the conditions that are the cause
    respellings: tuple[Way, ...] = ()
