"""A concept lattice in memory, kept up to date one object at a time."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from lisd.fca.context import Context
from lisd.fca.errors import ContextError
from lisd.fca.incremental.delta import Delta
from lisd.fca.incremental.diagram import Diagram
from lisd.fca.incremental.incidence import Incidence
from lisd.fca.incremental.induction import Induction, induce
from lisd.fca.incremental.records import key_of, unpack_covers, unpack_intent, with_bottom
from lisd.fca.mining.association import sub_context_concepts
from lisd.fca.relation import described


class DuplicateNameError(ContextError, ValueError):
    """The lattice already has an object of this name."""


class UnknownNameError(ContextError, KeyError):
    """The lattice has no such object or concept."""


@dataclass(frozen=True)
class Insertion:
    """The concepts that have an added object, as intents, smallest first.

    The `modified` ones had objects before. Each of the `new` ones has those of its generator too,
    and lies directly above it. Only the description itself can be new with no generator, if no
    object had all of it.
    """

    new: tuple[frozenset[Hashable], ...]
    modified: tuple[frozenset[Hashable], ...]
    generators: Mapping[frozenset[Hashable], frozenset[Hashable]]


class _Numbering(dict[Hashable, int]):
    """Gives each value a small number when first asked, and reuses the numbers given back."""

    def __init__(self) -> None:
        self.value_of: dict[int, Hashable] = {}
        self._free: list[int] = []

    def __missing__(self, value: Hashable) -> int:
        number = self[value] = self._free.pop() if self._free else len(self)
        self.value_of[number] = value
        return number

    def values_of(self, numbers: Iterable[int]) -> frozenset[Hashable]:
        return frozenset(map(self.value_of.__getitem__, numbers))

    def release(self, number: int) -> None:
        del self[self.value_of.pop(number)]
        self._free.append(number)


class _Objects(Mapping[Hashable, frozenset[Hashable]]):
    """A live view of a context's rows, by name."""

    def __init__(self, names: _Numbering, attributes: _Numbering, context: Incidence) -> None:
        self._names, self._attributes, self._context = names, attributes, context

    def __getitem__(self, name: Hashable) -> frozenset[Hashable]:
        if name not in self._names:
            raise UnknownNameError(f"there is no object named {name!r}")
        return self._attributes.values_of(self._context.row(self._names[name]))

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return repr(dict(self))


class Lattice:
    """The concepts and covers of a changing context. Names and attributes are any hashables.

    The top and the bottom count as concepts. The bottom's intent is all attributes in use.

    >>> lattice = Lattice()
    >>> lattice.add("duck", ["flies", "swims"])
    >>> lattice.add("trout", ["swims", "scales"])
    >>> len(lattice), lattice.edge_count
    (4, 4)
    >>> lattice.induced(["scales"])["swims"][0].support
    2
    """

    def __init__(self) -> None:
        self._names = _Numbering()
        self._attributes = _Numbering()
        self._context = Incidence()
        self._diagram = Diagram()

    def __len__(self) -> int:
        return self._counts()[0]

    @property
    def edge_count(self) -> int:
        return self._counts()[1]

    @property
    def objects(self) -> Mapping[Hashable, frozenset[Hashable]]:
        return _Objects(self._names, self._attributes, self._context)

    def add(self, name: Hashable, attributes: Iterable[Hashable]) -> None:
        """Add an object. Raises DuplicateNameError if the name is taken."""
        description = self._description(name, attributes)
        self._diagram.insert(Delta(self._context, description))
        self._context.add(self._names[name], description)

    def insert(self, name: Hashable, attributes: Iterable[Hashable]) -> Insertion:
        """`add`, and say what changed. It is slower, since `add` never visits most of that."""
        description = self._description(name, attributes)
        intent_of = self._attributes.values_of
        delta = Delta(self._context, description)
        generators = {
            intent_of(delta.attributes(mask)): intent_of(generator)
            for mask, generator in zip(delta.new, delta.generators, strict=True)
        }
        new = [*generators, intent_of(description)] if delta.adds_leaf() else [*generators]
        columns = {a: self._context.column(a).objects() for a in description}
        associative = [intent_of(i) for i, _ in sub_context_concepts(columns, len(self._names))]
        modified = [intent for intent in associative if intent not in generators]
        self.add(name, intent_of(description))
        return Insertion(tuple(sorted(new, key=len)), tuple(sorted(modified, key=len)), generators)

    def remove(self, name: Hashable) -> None:
        """Remove an object. Raises UnknownNameError if there is none of that name."""
        if name not in self._names:
            raise UnknownNameError(f"there is no object named {name!r}")
        obj = self._names[name]
        description = self._context.remove(obj)
        self._diagram.retract(Delta(self._context, description))
        self._names.release(obj)
        for attribute in description:
            if not self._context.column(attribute).size:
                self._attributes.release(attribute)

    def intents(self) -> Iterator[frozenset[Hashable]]:
        """The intent of every concept, in no particular order."""
        for key in self._diagram.records:
            yield self._attributes.values_of(unpack_intent(key))
        if self._diagram.leaves != 1:
            yield frozenset(self._attributes)

    def upper_covers(self, intent: Iterable[Hashable]) -> list[frozenset[Hashable]]:
        """The intents directly above a concept. Raises UnknownNameError if there is none."""
        wanted = frozenset(described(intent))
        if all(attribute in self._attributes for attribute in wanted):
            key = key_of(self._attributes[attribute] for attribute in wanted)
            if (covers := self._diagram.records.get(key)) is not None:
                return [
                    self._attributes.values_of(cover)
                    for cover in unpack_covers(covers, unpack_intent(key))
                ]
            if len(wanted) == len(self._attributes):
                return self._leaves()
        raise UnknownNameError(f"no concept has the intent {set(wanted) or '{}'}")

    def induced(self, attributes: Iterable[Hashable]) -> dict[Hashable, list[Induction[Hashable]]]:
        """The further attributes to expect of an object that has these, each with its reasons."""
        known = [self._attributes[a] for a in described(attributes) if a in self._attributes]
        return {
            self._attributes.value_of[attribute]: [
                Induction(self._attributes.values_of(each.explanation), each.support)
                for each in inductions
            ]
            for attribute, inductions in induce(self._context, known).items()
        }

    def context(self) -> Context:
        """A snapshot to list, mine, draw or export. Names and attributes become strings."""
        context = Context({str(name): map(str, row) for name, row in self.objects.items()})
        if (len(context.objects), len(context.attributes)) != (
            len(self.objects),
            len(self._attributes),
        ):
            raise DuplicateNameError("two names or two attributes are the same as strings")
        return context

    def _repr_svg_(self) -> str:
        """A notebook shows a lattice as its diagram."""
        return self.context()._repr_svg_()

    def _description(self, name: Hashable, attributes: Iterable[Hashable]) -> list[int]:
        if name in self._names:
            raise DuplicateNameError(f"there is already an object named {name!r}")
        return list(map(self._attributes.__getitem__, dict.fromkeys(described(attributes))))

    def _leaves(self) -> list[frozenset[Hashable]]:
        context = self._context
        objects = {key_of(context.row(obj)): obj for obj in self._names.values()}.values()
        return [
            self._attributes.values_of(context.row(o)) for o in objects if context.is_maximal(o)
        ]

    def _counts(self) -> tuple[int, int]:
        return with_bottom(self._diagram.concepts, self._diagram.edges, self._diagram.leaves)
