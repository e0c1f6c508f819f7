"""The invariant: the stored lattice is the concept lattice of the stored descriptions."""

from collections import defaultdict
from collections.abc import Iterator

from pyroaring import BitMap

from lisd.fca.mining.covers import upper_covers
from lisd.ingest.describing.describe import Describer
from lisd.query.locate import address
from lisd.store.attributes import attribute_term, is_phrase, is_tag, term_attribute
from lisd.store.columns import PENDING
from lisd.store.snapshot import Snapshot


def check_descriptions(snapshot: Snapshot) -> Iterator[str]:
    lattice, pending = snapshot.lattice, snapshot.columns.get(PENDING)
    describer, described = Describer(snapshot), BitMap()
    expected: dict[int, BitMap] = defaultdict(BitMap)
    for document, description in lattice.descriptions():
        described.add(document)
        for attribute in description:
            expected[attribute].add(document)
        if document not in snapshot.everything:
            yield f"descriptions: document {document} has one, but does not exist"
        elif document not in pending:
            tags = {snapshot.tag_attributes.attribute(tag) for tag in describer.tags_of(document)}
            if any(is_tag(a) and a not in tags for a in description):
                yield f"descriptions: {address(snapshot.documents[document])} has a stale tag"
    if described != lattice.described() or not snapshot.everything <= described | pending:
        yield "descriptions: some documents have none and are not waiting for one"
    if dict(lattice.extents()) != expected:
        yield "descriptions: the lattice's extents are not those of its rows"
    yield from _check_key_terms(snapshot)


def _check_key_terms(snapshot: Snapshot) -> Iterator[str]:
    table, lattice, described = snapshot.key_terms, snapshot.lattice, BitMap()
    expected: dict[int, BitMap] = defaultdict(BitMap)
    for document, terms in table.described():
        described.add(document)
        for attribute in terms.with_entailed():
            expected[attribute].add(document)
        row, own = {a for a in lattice.description(document) if not is_tag(a)}, terms.own()
        if row != set(own[: len(row)]):
            yield f"descriptions: that of document {document} is not its leading key terms"
    if described != lattice.described():
        yield "descriptions: some documents have key terms but no description, or the reverse"
    if dict(table.columns()) != expected:
        yield "descriptions: the columns of the key terms are not those of the documents"
    if set(table.phrases) != set(filter(is_phrase, expected)):
        yield "descriptions: the stored phrases are not those of the documents"
        return
    for attribute, documents in expected.items():
        if (term := attribute_term(attribute)) is not None:
            if not documents <= snapshot.index.documents(snapshot.vocabulary.members(term)):
                yield f"descriptions: {table.label(attribute)} describes a document that lacks it"
        elif table.phrases.attribute(units := table.units(attribute)) != attribute:
            yield f"descriptions: the phrase {table.label(attribute)} cannot be found"
        elif any(
            not documents <= expected.get(term_attribute(u), BitMap()) for u in units if u > 0
        ):
            yield f"descriptions: the phrase {table.label(attribute)} does not entail its words"


def check_concepts(snapshot: Snapshot) -> Iterator[str]:
    """Against a batch computation that shares no code with the incremental one."""
    lattice = snapshot.lattice
    rows = [description for _, description in lattice.descriptions()]
    concepts = edges = 0
    parents: set[int] = set()  # as hashes, to save memory
    for intent, covers in upper_covers(rows) if rows else ():
        concepts, edges = concepts + 1, edges + len(covers)
        parents.update(map(hash, covers))
        stored = lattice.upper_covers(intent)
        if stored is None:
            yield f"concepts: that of the attributes {intent} is missing"
        elif sorted(stored) != sorted(covers):
            yield f"covers: those of the attributes {intent} are wrong"
    if lattice.stored_concepts() > concepts:
        yield "concepts: some are stored that the descriptions do not have"
    if lattice.totals() != (concepts, edges, concepts - len(parents)):
        yield "concepts: their stored counts are wrong"
