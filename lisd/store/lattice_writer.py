"""Ferré's kernel on the stored context: it loads only what a description's neighbourhood needs."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import itemgetter

from librt.vecs import vec
from mypy_extensions import i32
from pyroaring import BitMap

from lisd.fca.incremental.delta import Delta
from lisd.fca.incremental.diagram import Diagram
from lisd.fca.incremental.growth import Growth, absorb
from lisd.fca.incremental.incidence import NO_ATTRIBUTE, Incidence
from lisd.fca.incremental.induction import Induction, induce
from lisd.model.errors import LisdError
from lisd.store.document_sets import DocumentSets, pack_set
from lisd.store.lattice import (
    ATTRIBUTE,
    DESCRIBED,
    MAX_ATTRIBUTES,
    TOTALS,
    TOTALS_FORMAT,
    LatticeReader,
    pack_description,
)
from lisd.store.table import Table, number_key

# A description is shortened until its new concepts fit a budget. Prose seldom meets it, at about
# ten concepts a document, but look-alikes such as receipts would bring hundreds each.
USUAL_SIZE = 12  # attributes
BUDGET = 512  # for a description of more than the usual size
CONCEPTS_PER_DOCUMENT = 45
_SPARE_CONCEPTS = 2000  # so that a small library need not shorten any
_LEAST_BUDGET = 32  # all the subsets of five attributes, which are thus always kept
_MOST_UNFLUSHED = 150_000  # concept records, which a waiting writer must wait to see written


def most_concepts(documents: int) -> int:
    return CONCEPTS_PER_DOCUMENT * documents + _SPARE_CONCEPTS


class DamagedLatticeError(LisdError):
    """The stored concepts are not those of the stored descriptions."""


class _Loader:
    """Gives the kernel rows and columns from the current transaction's reader."""

    reader: LatticeReader

    def context(self) -> Incidence:
        described = self.reader.described()
        return Incidence(described.max() + 1 if described else 0, self._row, self._column)

    def _row(self, doc: int) -> vec[i32]:
        return vec[i32](self.reader.description(doc))

    def _column(self, attribute: int) -> vec[i32]:
        reader = self.reader
        docs = reader.described() if attribute == NO_ATTRIBUTE else reader.column(attribute)
        return vec[i32](array("i", docs.to_array().tobytes())) if docs else vec[i32]()


def induced(
    reader: LatticeReader, description: Iterable[int], leave_out: int | None = None
) -> dict[int, list[Induction[int]]]:
    """Each attribute that the other documents induce for a description, with its reasons."""
    loader = _Loader()
    loader.reader = reader
    context = loader.context()
    if leave_out is not None and context.has(leave_out):
        context.remove(leave_out)
    return induce(context, description)


class LatticeWriter:
    """Changes the lattice in write transactions: `begin`, any changes, `flush`, and again.

    It keeps the rows and columns that it has read, so it is valid only while every transaction
    commits and nobody else writes. They take memory by the size of the context, not by its age.
    """

    def __init__(self) -> None:
        self._loader = _Loader()
        self._diagram = Diagram(self._load_concept)
        self._changed_rows: dict[int, list[int] | None] = {}
        self._touched_columns: set[int] = set()

    def begin(self, rows: Table, extents: Table, concepts: Table) -> None:
        self._rows, self._extents, self._concepts = rows, extents, concepts
        self._columns = DocumentSets(extents, ATTRIBUTE)
        reader = self._loader.reader = LatticeReader(rows, extents, concepts)
        self._diagram.concepts, self._diagram.edges, self._diagram.leaves = reader.totals()

    @cached_property
    def _context(self) -> Incidence:
        self.flush()
        return self._loader.context()

    @property
    def unflushed(self) -> int:
        """The number of concept records waiting to be written or deleted."""
        return len(self._diagram.records) + len(self._diagram.deleted)

    def description(self, doc: int) -> Sequence[int]:
        return tuple(self._context.row(doc)) if self._context.has(doc) else ()

    def column(self, attribute: int) -> BitMap:
        docs = self._context.column(attribute).objects()
        self._touched_columns.add(attribute)
        return BitMap(array("I", bytes(docs)), optimize=False)

    def insert(self, doc: int, attributes: Sequence[int]) -> list[int]:
        """Describe a document, or describe it anew, by as many leading attributes as fit.

        Returns those kept, in the order given.
        """
        self.remove(doc)
        kept = list(dict.fromkeys(attributes))[:MAX_ATTRIBUTES]
        self._touched_columns.update(kept)
        while not (delta := self._delta(kept)).complete:
            kept.pop()
        self._diagram.insert(delta)
        self._context.add(doc, kept)
        self._note(doc, kept)
        self._flush_if_due()
        return kept

    def extend(self, docs: Iterable[int], descriptions: list[list[int]], growth: Growth) -> None:
        """Describe new documents, whose deltas were found against the context as it is now."""
        absorb(self._diagram, growth)
        for doc, description in zip(docs, descriptions, strict=True):
            self._note(doc, description)
        vars(self).pop("_context", None)  # loading what is next needed costs less than updating
        self._touched_columns.clear()
        self._flush_if_due()

    def remove(self, doc: int) -> None:
        if self._context.has(doc):
            description = self._context.remove(doc)
            self._diagram.retract(Delta(self._context, description))
            self._changed_rows[doc] = None
            self._columns.discard(doc, description)
            self._touched_columns.update(description)

    def flush(self) -> None:
        if self._changed_rows:
            self._flush_rows()
            self._columns.flush()
            self._flush_concepts()
        for attribute in self._touched_columns:
            if not self._context.column(attribute).size:
                self._context.forget_column(attribute)
        self._touched_columns.clear()

    def _note(self, doc: int, description: list[int]) -> None:
        self._changed_rows[doc] = sorted(description)
        self._columns.add(doc, description)

    def _flush_if_due(self) -> None:
        if self.unflushed > _MOST_UNFLUSHED:
            self.flush()

    def _delta(self, attributes: list[int]) -> Delta:
        documents = self._context.column(NO_ATTRIBUTE).size + 1
        budget = max(most_concepts(documents) - self._diagram.concepts, _LEAST_BUDGET)
        if len(attributes) > USUAL_SIZE:
            budget = min(budget, BUDGET)
        return Delta(self._context, attributes, budget)

    def _load_concept(self, key: bytes) -> bytes:
        covers = self._concepts.get(key)
        if covers is None:
            raise DamagedLatticeError("The stored lattice lacks a concept. Run `lisd rebuild`.")
        return covers

    def _flush_rows(self) -> None:
        rows, described = [], self._loader.reader.described()
        for doc, description in sorted(self._changed_rows.items()):
            if description is None:
                self._rows.delete(number_key(doc))
                described.discard(doc)
            else:
                rows.append((number_key(doc), pack_description(description)))
                described.add(doc)
        self._rows.put_many(rows)
        self._changed_rows.clear()
        diagram = self._diagram
        totals = TOTALS_FORMAT.pack(diagram.concepts, diagram.edges, diagram.leaves)
        self._extents.update({DESCRIBED: pack_set(described), TOTALS: totals})

    def _flush_concepts(self) -> None:
        records, deleted = self._diagram.records, self._diagram.deleted
        for key in sorted(deleted.difference(records)):
            self._concepts.delete(key)
        self._concepts.put_many(sorted(records.items(), key=itemgetter(0)))
        records.clear()
        deleted.clear()
