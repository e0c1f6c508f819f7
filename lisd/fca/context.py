"""The context that users hold: a relation, with what needs the algorithms built on it."""

from collections.abc import Hashable, Iterable

from lisd.fca.incremental.induction import Induction, by_attribute
from lisd.fca.mining.association import AssociativeConcept, associative_concepts
from lisd.fca.relation import Relation


class Context(Relation):
    """Which objects have which attributes. It never changes once made.

    A description lists attributes, or maps each to True or False. Names become strings.
    `attributes` fixes their order and may name some that no object has. By default they are
    sorted.

    >>> context = Context({"duck": ["flies", "swims"], "carp": ["swims"], "bat": ["flies"]})
    >>> context.attribute_concept("swims").extent
    ('duck', 'carp')
    """

    def associative_concepts(self, description: Iterable[Hashable]) -> list[AssociativeConcept]:
        """What some objects share with a description, best supported first."""
        return associative_concepts(self, description)

    def induced(self, description: Iterable[Hashable]) -> dict[str, list[Induction[str]]]:
        """The further attributes to expect of an object that has these, each with its reasons."""
        return by_attribute(
            (Induction(frozenset(concept.intent), concept.support), concept.induced)
            for concept in self.associative_concepts(description)
        )

    def _repr_svg_(self) -> str:
        """A notebook shows a context as its lattice."""
        from lisd.fca.drawing.render import to_svg  # most programs never draw

        return to_svg(self)
