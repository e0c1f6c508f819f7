"""Rewriting a query for someone who navigates."""

from collections.abc import Sequence

from lisd.query.language.syntax import (
    Node,
    Value,
    Words,
    all_of,
    any_of,
    conditions,
    negation,
    to_text,
)
from lisd.query.search.evaluate import Evaluator


def narrowed(
    evaluator: Evaluator, query: str, step: str, others: Sequence[str] = (), negated: bool = False
) -> str:
    """A query for `(QUERY) STEP`, in which a month takes the place of its year, and so on.

    With other steps, any of them will do. Negated, none of them may hold.
    """
    steps = [evaluator.parse(text) for text in dict.fromkeys([step, *others])]
    parts = conditions(evaluator.parse(query))
    if negated:
        return to_text(all_of([*parts, *map(negation, steps)]))
    kept = [part for part in parts if not all(_entails(evaluator, s, part) for s in steps)]
    return to_text(all_of([*kept, any_of(steps)]))


def _entails(evaluator: Evaluator, step: Node, part: Node) -> bool:
    if not (isinstance(step, Value) and isinstance(part, Value)):
        return False
    field = evaluator.fields.get(step.field)
    if field is None:
        return False
    follows = part == Value("has", field.key) or (
        part.field == step.field
        and any(logic.entails(step.value, part.value) for logic in field.logics)
    )
    return follows and evaluator.documents(step) <= evaluator.documents(part)


def unfinished(evaluator: Evaluator, query: str) -> str:
    """The query, with its last word or value as a prefix if it has hits only that way."""
    node = evaluator.parse(query)
    last = (conditions(node) or [node])[-1]
    if isinstance(last, Value):
        field = evaluator.fields.get(last.field)
        may_go_on = bool(field and field.key and not field.problem(last.value + "*"))
    else:
        may_go_on = isinstance(last, Words)
    is_open = may_go_on and query[-1].isalnum() and not evaluator.documents(node)
    return query + "*" if is_open and evaluator.documents(evaluator.parse(query + "*")) else query
