# mypyc: compile
"""Which hits are listed, and in what order."""

from typing import Final, NamedTuple

from pyroaring import BitMap

from lisd.model.errors import UsageError
from lisd.model.values import field_name
from lisd.query.fields.catalogue import BY_PATH, Field
from lisd.query.language.syntax import Node, Value, conditions
from lisd.query.search.evaluate import Evaluator
from lisd.query.search.rank import rank
from lisd.query.search.wanted import ranking_words


class Order(NamedTuple):
    sort: str | None = None  # a field; by default the best come first
    reverse: bool = False
    offset: int = 0  # hits to skip
    fold: bool = False  # an answer lists copies as one entry; the limit and offset count entries


BEST_FIRST: Final = Order()


def listed(
    evaluator: Evaluator, node: Node, hits: BitMap, limit: int | None, order: Order, feedback: bool
) -> list[tuple[int, float]]:
    """Each with its score, which is zero if a field decides the order."""
    for what, number in (("a limit", limit or 0), ("an offset", order.offset)):
        if number < 0:
            raise UsageError(f"{what} cannot be negative, and this is {number}")
    end = len(hits) if limit is None else min(order.offset + limit, len(hits))
    sort = order.sort or ("date" if _is_thread(node) else "")
    if sort:
        field = _sort_field(evaluator, sort)
        found = _sorted(evaluator, field, hits, order.reverse, end)
        return [(hit, 0.0) for hit in found[order.offset : end]]
    if order.reverse:
        return rank(evaluator, node, hits, len(hits), feedback)[::-1][order.offset : end]
    return rank(evaluator, node, hits, end, feedback)[order.offset :]


def _is_thread(node: Node) -> bool:
    """A conversation reads in order, unless words are sought in it."""
    is_named = any(isinstance(part, Value) and part.field == "thread" for part in conditions(node))
    return is_named and not ranking_words(node)


def _sort_field(evaluator: Evaluator, name: str) -> Field:
    field = BY_PATH if name == BY_PATH.name else evaluator.fields.get(field_name(name))
    if field is None:
        raise UsageError(f"there is no field {name} to sort by. `lisd fields` lists the fields.")
    return field


def _sorted(
    evaluator: Evaluator, field: Field, hits: BitMap, reverse: bool, most: int
) -> list[int]:
    """At least so many. Hits without a value come last, in either direction."""
    order: list[int] = []
    for logic in field.logics:
        if len(order) < most:
            order += logic.ordered(evaluator, hits - BitMap(order), reverse, most - len(order))
    return order + list((hits - BitMap(order))[: max(most - len(order), 0)])
