"""A document's nearest neighbours, found by climbing the stored lattice from its own concept."""

import heapq
import math
from dataclasses import dataclass

from pyroaring import BitMap

from lisd.query.answer import hit
from lisd.query.duplicates.copies import Copies
from lisd.query.language.syntax import all_of, to_text
from lisd.query.navigation.concepts import Concepts, Intent
from lisd.query.results import Hit
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.snippets import Snippets


@dataclass(frozen=True, slots=True)
class Neighbour:
    document: Hit  # its score is the part of the description's weight that the two share
    query: str  # the intent of the concept that they share
    count: int  # the hits of that query
    copy: bool = False  # it is a copy, or another version, of the given document


def related(evaluator: Evaluator, document: int, limit: int) -> list[Neighbour]:
    """Weights only fall on the way up, so each document is met at all that it shares."""
    snapshot, concepts = evaluator.snapshot, Concepts(evaluator)
    own = tuple(snapshot.lattice.description(document))
    total = len(snapshot.everything)
    weights = {a: math.log(1 + total / len(evaluator.column(a))) for a in own}

    def weight(intent: Intent) -> float:
        return sum(weights[attribute] for attribute in intent)

    found: list[Neighbour] = []
    copies = Copies(snapshot).group_of(document)
    seen, visited, frontier = BitMap([document]), {own}, [(-weight(own), own)]
    while frontier and len(found) < limit:
        _, intent = heapq.heappop(frontier)
        if not intent:
            break
        if others := concepts.extent(intent) - seen:
            seen |= others
            shared = [evaluator.name(a) for a in sorted(intent, key=lambda a: -weights[a])]
            parents = {v.value.casefold().rpartition("/")[0] for v in shared if v.field == "tag"}
            node = all_of(
                [v for v in shared if v.field != "tag" or v.value.casefold() not in parents]
            )
            snippets = Snippets(evaluator, node)
            query, count = to_text(node), len(evaluator.documents(node))
            for other in [*(others & copies), *(others - copies)[:limit]][: limit - len(found)]:
                record = snapshot.documents[other]
                neighbour = hit(record, weight(intent) / weight(own), *snippets.best(other, record))
                found.append(Neighbour(neighbour, query, count, other in copies))
        for cover in set(concepts.upper_covers(intent)) - visited:
            visited.add(cover)
            heapq.heappush(frontier, (-weight(cover), cover))
    return found
