"""The store as one transaction sees it. Each part is set up on first use."""

from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pyroaring import BitMap

from lisd.store.attributes import TagAttributes
from lisd.store.columns import DOCUMENTS, ColumnCache, Columns
from lisd.store.database import Tables
from lisd.store.documents import Documents, Files
from lisd.store.events import Event, Fact
from lisd.store.key_phrases import KeyPhrases
from lisd.store.key_terms import KeyTermTable
from lisd.store.lattice import LatticeReader
from lisd.store.meta import STEM_REPAIR, Meta
from lisd.store.numbers import Numbers
from lisd.store.postings import Index
from lisd.store.prose import Prose, ProseTable
from lisd.store.quantities import Quantities
from lisd.store.recurrences import Loaded, Recurrences
from lisd.store.subjects import Subjects
from lisd.store.table import number_key
from lisd.store.userdata import Facts, MarksTable
from lisd.store.vocabulary import Vocabulary
from lisd.text.grouping import Grouping

if TYPE_CHECKING:
    from lisd.store.lattice_writer import LatticeWriter

T = TypeVar("T")


class Version(NamedTuple):
    database: Path
    generation: int  # one more with each commit


class Cache:
    """What a process keeps between transactions, until another process writes."""

    def __init__(self, version: Version | None) -> None:
        self.version = version
        self.columns = ColumnCache()
        self.numbers: dict[str, Numbers] = {}
        self.derived: dict[Hashable, Any] = {}


class Snapshot:
    def __init__(self, tables: Tables, cache: Cache) -> None:
        self._tables = tables
        self._cache = cache
        self.version = cache.version
        self.meta = Meta(tables["meta"])
        self.columns = Columns(tables["columns"], cache.columns)
        self.documents = Documents(tables)
        self.files = Files(tables)
        self.quantities = Quantities(tables["quantities"])

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something derived from the store, kept until the store changes."""
        if key not in self._cache.derived:
            self._cache.derived[key] = compute()
        value: T = self._cache.derived[key]
        return value

    def _numbers(self, name: str) -> Numbers:
        if name not in self._cache.numbers:
            blocks = self._tables["numbers"].scan(name.encode() + b"\0")
            self._cache.numbers[name] = Numbers(b"".join(block for _, block in blocks))
        return self._cache.numbers[name]

    @property
    def everything(self) -> BitMap:
        return self.columns.get(DOCUMENTS)

    @property
    def id_limit(self) -> int:
        """Every document's id is below this."""
        everything = self.everything
        return everything.max() + 1 if everything else 0

    @property
    def lengths(self) -> Numbers:
        """For each document, its number of words."""
        return self._numbers("lengths")

    @property
    def days(self) -> Numbers:
        """For each document, its date as 20240315."""
        return self._numbers("days")

    @property
    def term_frequency(self) -> Numbers:
        """For each term, the number of documents that have it."""
        return self._numbers("term frequency")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(
            self._tables, *map(self._numbers, ("word frequency", "term of", "traits"))
        )

    def languages(self) -> list[str]:
        """Those of the documents, the commonest first."""
        columns = sorted(self.columns.children("lang"), key=lambda column: -len(column.documents))
        return [column.value for column in columns]

    @cached_property
    def prose(self) -> ProseTable:
        return ProseTable(self._tables["prose"], self.vocabulary.term_of, self.vocabulary.traits)

    def prose_of(self, document: int) -> Prose:
        return self.prose.get(document, self.documents.sequence(document))

    @cached_property
    def recurrences(self) -> Recurrences:
        return Recurrences(self._tables["recurrences"], self.cached("recurrences", Loaded))

    @cached_property
    def key_terms(self) -> KeyTermTable:
        phrases = KeyPhrases(self._tables["key phrases"], self.meta)
        return KeyTermTable(self._tables["key terms"], phrases, self.vocabulary)

    @cached_property
    def index(self) -> Index:
        return Index(self._tables["postings"], self.id_limit)

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.meta)

    def grouping(self) -> Grouping:
        """How this store's words are grouped into terms."""
        return Grouping(self.meta[STEM_REPAIR] or "off", self.facts)

    @cached_property
    def marks(self) -> MarksTable:
        return MarksTable(self._tables["marks"])

    def user_data(self) -> list[Event]:
        """The fewest events that say all that the journal has said so far."""
        return [*map(Fact, self.facts), *self.marks]

    @cached_property
    def tag_attributes(self) -> TagAttributes:
        return TagAttributes(self._tables["tags"], self.meta)

    @cached_property
    def lattice(self) -> LatticeReader:
        tables = self._tables
        return LatticeReader(tables["rows"], tables["extents"], tables["concepts"])

    @cached_property
    def subjects(self) -> Subjects:
        return Subjects(self._tables["subjects"])

    def about(self, attribute: int) -> BitMap:
        """The documents that `about:` finds for a key term. The bitmap is shared: leave it be."""
        return self.cached(("about", attribute), lambda: self.key_terms.documents(attribute))

    def topics_of(self, document: int) -> list[int]:
        """Its key terms, best first, and the words and phrases that those entail."""
        return self.key_terms.of(document).with_entailed()


class Transaction(Snapshot):
    """A snapshot that may be written to."""

    def __init__(self, tables: Tables, cache: Cache) -> None:
        super().__init__(tables, cache)
        self.unapplied: list[Event] = []  # the journal's tail, which the writer must apply first
        self.events: list[Event] = []  # added to the journal before the commit

    @property
    def next_version(self) -> Version:
        """The store's, once this has committed."""
        assert self.version
        return Version(self.version.database, self.version.generation + 1)

    def about(self, attribute: int) -> BitMap:
        return self.key_terms.documents(attribute)  # a writer's cache outlives its changes

    @cached_property
    def lattice_writer(self) -> "LatticeWriter":
        from lisd.store.lattice_writer import LatticeWriter  # queries do without the kernel

        writer, tables = self.cached("lattice writer", LatticeWriter), self._tables
        writer.begin(tables["rows"], tables["extents"], tables["concepts"])
        return writer

    def flush(self) -> None:
        self.columns.flush()
        self.quantities.flush()
        for part in ("recurrences", "key_terms", "lattice_writer"):
            if part in vars(self):
                vars(self)[part].flush()
        for name, numbers in self._cache.numbers.items():
            for number, block in numbers.changed_blocks():
                self._tables["numbers"].put(name.encode() + b"\0" + number_key(number), block)
