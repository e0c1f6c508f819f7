"""A list of hits in which a document's copies take no places of their own."""

from typing import NamedTuple

from pyroaring import BitMap

from lisd.query.duplicates.copies import Copies
from lisd.query.language.syntax import Node
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.listing import Order, listed


class FoldedHit(NamedTuple):
    document: int  # the first of its group in the order of the list
    score: float
    copies: int  # the other hits that it stands for


def folded(
    evaluator: Evaluator, node: Node, hits: BitMap, limit: int, order: Order, feedback: bool
) -> list[FoldedHit]:
    """As `listed`, but the limit and the offset count entries."""
    if limit <= 0 or order.offset < 0:
        return [FoldedHit(*hit, 0) for hit in listed(evaluator, node, hits, limit, order, feedback)]
    copies, wanted = Copies(evaluator.snapshot), order.offset + limit
    entries: list[FoldedHit] = []
    seen, asked, from_start = BitMap(), wanted, order._replace(offset=0)
    while True:
        for document, score in listed(evaluator, node, hits, asked, from_start, feedback):
            if len(entries) < wanted and document not in seen:
                group = copies.group_of(document) & hits
                entries.append(FoldedHit(document, score, len(group) - 1))
                seen |= group
        if len(entries) == wanted or asked >= len(hits):
            return entries[order.offset :]
        asked = 2 * max(asked, len(seen))
