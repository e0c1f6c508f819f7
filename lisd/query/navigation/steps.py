"""Rewriting a query for someone who navigates."""

from lisd.query.language.parse import parse
from lisd.query.language.syntax import Node, Value, Words, all_of, conditions, to_text
from lisd.query.search.evaluate import Evaluator

_TAXONOMIES = ("tag", "in", "date")


def narrowed(evaluator: Evaluator, query: str, condition: str) -> str:
    """A query for `(QUERY) CONDITION`, in which a month takes the place of its year, and so on."""
    added = parse(condition)

    def is_above(part: Node) -> bool:
        if not (isinstance(part, Value) and isinstance(added, Value)):
            return False
        return (
            part.field == added.field
            and part.field in _TAXONOMIES
            and added.value.startswith((part.value + "/", part.value + "-"))
            and evaluator.documents(added) <= evaluator.documents(part)
        )

    return to_text(all_of([*(p for p in conditions(parse(query)) if not is_above(p)), added]))


def unfinished(evaluator: Evaluator, query: str) -> str:
    """The query, with its last word as a prefix if it has hits only that way."""
    node = parse(query)
    last = (conditions(node) or [node])[-1]
    is_open = isinstance(last, Words) and query[-1].isalnum()
    if is_open and not evaluator.documents(node) and evaluator.documents(parse(query + "*")):
        return query + "*"
    return query
