"""What a line diagram shows: some concepts, their covers and their reduced labels."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from lisd.fca.errors import LimitError
from lisd.fca.inclose import concepts
from lisd.fca.mining.ranking import best_concepts
from lisd.fca.relation import Source, relation_of

WHOLE = 200  # a lattice of up to this many concepts is drawn whole
WHOLE_TABLE = 60  # or of a scaled table, whose lattice is dense and whose labels are wide
LONG = 40  # characters in a name that is better put in a box
PART = 25  # and of a larger one, this many
MOST = 500  # Graphviz cannot be interrupted, and nobody can read more


@dataclass(frozen=True)
class Node:
    """An attribute stands at the greatest concept that has it, an object at the least."""

    attributes: tuple[str, ...]
    objects: tuple[str, ...]
    support: int


@dataclass(frozen=True)
class Hasse:
    """An edge is the places in `nodes` of an upper and a lower concept. The top comes first.

    `left_out` is a sentence for the reader, or empty if this is the whole lattice.
    """

    nodes: tuple[Node, ...]
    edges: tuple[tuple[int, int], ...]
    left_out: str
    supports: bool = False  # whether nodes show them
    boxes: bool = False  # whether labels stand in boxes, or beside circles


def hasse_diagram(
    context: Source,
    limit: int | None = None,
    *,
    min_support: int = 0,
    object_label: Callable[[str], str] = str,
    supports: bool | None = None,
    boxes: bool | None = None,
) -> Hasse:
    """The `limit` best-supported concepts. By default all of a small lattice, else a few.

    By default supports are shown where objects cannot be counted off the page, and boxes are
    used if more than a quarter of the names are long.
    """
    context = relation_of(context)
    if limit is None:
        count = sum(1 for _ in islice(concepts(context, min_support), WHOLE + 1))
        limit = WHOLE if count <= (WHOLE_TABLE if context.origins else WHOLE) else PART
    ranked = best_concepts(context, min(limit, MOST) + 1, min_support=min_support)
    if len(ranked) > MOST and limit > MOST:
        raise LimitError(f"a drawing holds at most {MOST} concepts")
    shown = [each.concept for each in ranked[:limit]]

    intents = [frozenset(context.attribute_ids(concept.intent)) for concept in shown]
    owners = defaultdict(list)
    numbered = bool(context.origins) and all(map(str.isdecimal, context.objects))
    for name, row in zip(context.objects, context.rows, strict=True):
        if not numbered:  # the numbers of a table's rows would say nothing
            owners[frozenset(row)].append(name)
    nodes = []
    edges: list[tuple[int, int]] = []
    for lower, intent in enumerate(intents):
        covers = _upper_covers(intents, lower)
        edges.extend((upper, lower) for upper in covers)
        own = context.attribute_names(intent.difference(*(intents[upper] for upper in covers)))
        nodes.append(Node(own, tuple(map(object_label, owners[intent])), shown[lower].support))

    left_out = ""
    if len(ranked) > limit:
        left_out = _left_out(len(shown), ranked[limit].concept.support)
    elif context.concept(context.attributes).support < min_support:
        left_out = _left_out(len(shown), min_support - 1)
    if supports is None:
        supports = numbered or bool(left_out)
    if boxes is None:
        names = [name for node in nodes for name in node.attributes + node.objects]
        boxes = 4 * sum(len(name) > LONG for name in names) > len(names)
    return Hasse(tuple(nodes), tuple(edges), left_out, supports, boxes)


def diagram_of(drawn: Hasse | Source) -> Hasse:
    return drawn if isinstance(drawn, Hasse) else hasse_diagram(drawn)


def _upper_covers(intents: list[frozenset[int]], lower: int) -> list[int]:
    """`intents` go down by support, so what lies between two concepts stands between them."""
    covers: list[int] = []
    for upper in reversed(range(lower)):
        if intents[upper] < intents[lower] and not any(intents[upper] < intents[c] for c in covers):
            covers.append(upper)
    return covers[::-1]


def _left_out(shown: int, support: int) -> str:
    return (
        f"The {shown} best-supported concepts. Left out: the rest, of support {support:,} or less."
    )
