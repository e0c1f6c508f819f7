# mypyc: compile
"""A query's whole answer: its best hits, and every way on."""

import math
import os

from lisd.model.tags import distinct
from lisd.query.language.syntax import Node, Value, conditions, to_text
from lisd.query.navigation.refine import Refiner
from lisd.query.navigation.widen import broader, nearby, query_attributes
from lisd.query.results import Answer, Hit
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.passage import Highlights
from lisd.query.search.rank import rank
from lisd.query.search.snippets import Snippets
from lisd.store.documents import Document


def answer(evaluator: Evaluator, query: str, node: Node, limit: int, feedback: bool) -> Answer:
    hits = evaluator.documents(node)
    if not hits:
        from lisd.query.navigation.rescue import rescue

        return rescue(evaluator, query, node)
    snippets, documents = Snippets(evaluator, node), []
    for document, score in rank(evaluator, node, hits, limit, feedback):
        record = evaluator.snapshot.documents[document]
        documents.append(hit(record, score, *snippets.of(document, record.title)))
    attributes, asked = query_attributes(evaluator, node), conditions(node)
    known = [evaluator.terms.attribute(part) for part in asked if isinstance(part, Value)]
    asked += [evaluator.terms.name(a) for a in known if a is not None]  # as they are printed
    refiner = Refiner(evaluator, hits, attributes)
    return Answer(
        query,
        len(hits),
        tuple(documents),
        tuple(to_text(value) for value in refiner.shared if value not in asked),
        tuple(refiner.refinements),
        tuple(broader(evaluator, node, hits)),
        tuple(nearby(evaluator, attributes, refiner.topics, hits)),
    )


def hit(record: Document, score: float, snippet: str = "", highlights: Highlights = ()) -> Hit:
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
    )
