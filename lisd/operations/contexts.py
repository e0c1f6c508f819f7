"""A library as a formal context for `lisd.fca`. An attribute is named by its query."""

from collections.abc import Iterable

from pyroaring import BitMap

from lisd.fca.context import Context
from lisd.fca.relation import Origin
from lisd.model.errors import UsageError
from lisd.model.values import DATES, NUMBERS
from lisd.query.language.syntax import Node, to_text
from lisd.query.locate import address
from lisd.query.search.evaluate import Evaluator
from lisd.store.store import Store

# The most attributes for one field. With more ranges, rules would lose their support.
_MOST = {NUMBERS: 5, DATES: 6}
_MOST_NAMES = 200


def context_of(store: Store, query: str, fields: Iterable[str] = ()) -> Context:
    """The hits with their descriptions, and their values of these fields.

    A field's own logic divides the hits. In its place may stand a condition, such as `rating:>3`.
    """
    with store.read() as snapshot:
        evaluator, lattice = Evaluator(snapshot), snapshot.lattice
        hits = evaluator.documents(evaluator.parse(query)) & lattice.described()
        described = {hit: lattice.description(hit) for hit in hits}
        used = set().union(*described.values())
        names = {attribute: to_text(evaluator.terms.name(attribute)) for attribute in used}
        rows = {hit: {names[attribute] for attribute in row} for hit, row in described.items()}

        origins: dict[str, Origin] = {}
        for field in [fields] if isinstance(fields, str) else fields:
            having = {
                to_text(condition): hits & evaluator.documents(condition)
                for condition in _conditions(evaluator, field, hits)
            }
            several = sum(map(len, having.values())) > len(BitMap().union(*having.values()))
            for name, documents in having.items():
                origins[name] = Origin(field.partition(":")[0], several)
                for hit in documents:
                    rows[hit].add(name)
        by_address = {address(snapshot.documents[hit]): row for hit, row in rows.items()}
    return Context(by_address, origins=origins)


def _conditions(evaluator: Evaluator, name: str, hits: BitMap) -> list[Node]:
    if ":" in name:
        return [evaluator.parse(name)]
    field = evaluator.fields.get(name.lower())
    if field is None:
        raise UsageError(f"no document has a field {name!r}; `lisd fields` lists those there are")
    found: list[Node] = []
    for logic in field.logics if hits else ():
        division = logic.divide(evaluator, hits, "", _MOST.get(logic.kind, _MOST_NAMES))
        found += [step.condition for step in division.steps] or division.shared
    return found
