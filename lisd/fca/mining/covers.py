"""The cover relation of a whole context, computed afresh."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from lisd.fca.mining.lindig import CoverGraph
from lisd.fca.progress import MAX_STEPS, Budget, Progress
from lisd.fca.relation import Source, relation_of

CELLS = 12  # attributes and edges to a step, so that wide concepts cannot exhaust memory
BATCH = 256  # concepts between returns to Python, which is where Ctrl-C is noticed

Intent = tuple[int, ...]


@dataclass(frozen=True)
class LatticeStats:
    """Concepts and edges include the top and the bottom."""

    objects: int
    attributes: int
    concepts: int
    edges: int


def cover_graph(
    rows: Sequence[Collection[int]],
    min_support: int = 1,
    max_steps: int | None = None,
    progress: Progress | None = None,
) -> CoverGraph:
    """The concepts and covers of rows of distinct attribute numbers, which may be sparse."""
    found = CoverGraph(rows, min_support)
    budget = Budget(max_steps, progress)
    unfinished = True
    while unfinished:
        unfinished = found.advance(BATCH)
        budget.spend(max(found.concept_count(), found.cell_count() // CELLS) - budget.spent)
    return found


def upper_covers(
    rows: Sequence[Collection[int]], progress: Progress | None = None
) -> Iterator[tuple[Intent, list[Intent]]]:
    """Each intent that some row holds, with its upper covers' intents. Intents are sorted.

    >>> list(upper_covers([[7, 900], [7]]))
    [((7,), []), ((7, 900), [(7,)])]
    """
    found = cover_graph(rows, progress=progress)
    for concept in range(found.concept_count()):
        yield found.intent(concept), [found.intent(i) for i in found.upper_covers(concept)]


def stats(
    context: Source, max_steps: int | None = MAX_STEPS, progress: Progress | None = None
) -> LatticeStats:
    """The size of a context and of its lattice."""
    context = relation_of(context)
    found = cover_graph(context.rows, 1, max_steps, progress)
    concepts, edges = found.concept_count(), found.edge_count()
    if all(len(row) < len(context.attributes) for row in context.rows):
        concepts, edges = concepts + 1, edges + found.minimal_count  # the bottom has no objects
    return LatticeStats(len(context.objects), len(context.attributes), concepts, edges)
