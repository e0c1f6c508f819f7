"""Associative concepts (Ferré, 2002, Definitions 4 and 5), listed in full and with no lattice.

`incremental.delta` finds only the new ones, which are all that an insertion needs.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from lisd.fca.inclose import Mined, mine
from lisd.fca.progress import MAX_STEPS, Budget
from lisd.fca.relation import Concept, Relation, described


@dataclass(frozen=True)
class AssociativeConcept:
    """The part of a description that some objects share, and the `induced` rest that they share.

    Adding the described object would make `intent` a new concept if anything is induced. Else it
    is a concept already, which would be modified.
    """

    intent: tuple[str, ...]
    induced: tuple[str, ...]
    concept: Concept  # of the same objects in the whole context: a new concept's generator

    @property
    def support(self) -> int:
        return self.concept.support

    @property
    def extent(self) -> tuple[str, ...]:
        return self.concept.extent

    @property
    def is_new(self) -> bool:
        return bool(self.induced)


def associative_concepts(
    context: Relation, description: Iterable[Hashable]
) -> list[AssociativeConcept]:
    """Those with objects, best supported first. Attributes that the context lacks are ignored."""
    known = context.attribute_ids(set(map(str, described(description))) & set(context.attributes))
    found = []
    for intent, support in sub_context_concepts(
        {attribute: context.columns[attribute] for attribute in known}, len(context.objects)
    ):
        closure = context.shared(context.having(intent))
        generator = Concept(context.attribute_names(closure), support, context)
        induced = context.attribute_names(set(closure).difference(intent))
        found.append(AssociativeConcept(context.attribute_names(intent), induced, generator))
    return sorted(found, key=lambda concept: (-concept.support, concept.intent))


def sub_context_concepts(columns: Mapping[int, Iterable[int]], objects: int) -> Iterator[Mined]:
    """The intents and supports of a context of so many objects, cut down to these columns."""
    rows = defaultdict(list)
    for attribute, column in columns.items():
        for obj in column:
            rows[obj].append(attribute)
    budget = Budget(MAX_STEPS)
    for intent, support in mine([*rows.values(), *[()] * min(objects - len(rows), 1)]):
        budget.spend(2 + len(intent) // 8)  # for the memory that it keeps
        yield intent, support if intent else objects  # one empty row stood for all the others
