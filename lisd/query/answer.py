# mypyc: compile
"""A query's whole answer: its best hits, and every way on."""

import math
import os
from dataclasses import replace

from lisd.model.errors import UsageError
from lisd.model.tags import distinct
from lisd.query.fields.standing import rule_tags
from lisd.query.language.syntax import Node, Value, conditions, to_text
from lisd.query.navigation.nearby import nearby
from lisd.query.navigation.refine import Refiner
from lisd.query.navigation.widen import broader
from lisd.query.results import Answer, Hit
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.folding import FoldedHit, folded
from lisd.query.search.listing import BEST_FIRST, Order, listed
from lisd.query.search.passage import Highlights
from lisd.query.search.snippets import Snippets
from lisd.store.documents import Document


def answer(
    evaluator: Evaluator,
    query: str,
    node: Node,
    limit: int,
    feedback: bool,
    order: Order = BEST_FIRST,
    steps: int | None = None,
) -> Answer:
    if steps is not None and steps < 0:
        raise UsageError(f"a number of steps cannot be negative, and this is {steps}")
    hits = evaluator.documents(node)
    if order.fold:
        chosen = folded(evaluator, node, hits, limit, order, feedback)
    else:
        chosen = [
            FoldedHit(*each, 0) for each in listed(evaluator, node, hits, limit, order, feedback)
        ]
    if not hits:
        from lisd.query.navigation.rescue import rescue

        return rescue(evaluator, query, node)
    snippets, documents = Snippets(evaluator, node), []
    for document, score, copies in chosen:
        record = evaluator.snapshot.documents[document]
        found = hit(record, score, *snippets.best(document, record))
        if (by_rule := rule_tags(evaluator, document)) or copies:
            found = replace(found, tags=distinct(found.tags + by_rule), copies=copies)
        documents.append(found)
    asked = conditions(node)
    known = [evaluator.terms.attribute(part) for part in asked if isinstance(part, Value)]
    asked += [evaluator.terms.name(a) for a in known if a is not None]  # as they are printed
    refiner = Refiner(evaluator, node, hits, steps)
    return Answer(
        query,
        len(hits),
        tuple(documents),
        tuple([to_text(value) for value in refiner.shared if value not in asked]),
        tuple(refiner.refinements),
        tuple(broader(evaluator, node, hits)),
        tuple(nearby(evaluator, node, hits, refiner.spare_topics, refiner.said)),
    )


def hit(
    record: Document,
    score: float,
    snippet: str = "",
    highlights: Highlights = (),
    page: int | None = None,
    line: int | None = None,
    section: str | None = None,
) -> Hit:
    path, tags = os.fsdecode(record.path), record.user_tags + record.automatic_tags
    return Hit(
        path,
        record.part,
        record.title or os.path.basename(path),
        math.floor(score * 1e4 + 0.5) / 1e4,
        distinct(tags) if tags else (),
        record.date.replace("/", "-"),
        snippet,
        highlights,
        page,
        line,
        section,
    )
