# mypyc: compile
"""What adding an object does to the lattice, found through its associative concepts.

S. Ferré, "Incremental Concept Formation made More Efficient by the Use of Associative Concepts",
INRIA RR-4569, 2002. The report generates those concepts from the top down, by intersecting
extents. Here a concept is its intent alone, a mask over the description, and they come from the
bottom up, by intersecting the classes of the sub-context. That order lets the search stop at a
modified concept: all above it are modified too, and with no extents kept they need no change.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from lisd.fca.incremental.incidence import Incidence, intersection
from lisd.fca.incremental.masks import MaskIndex, Masks
from lisd.fca.incremental.subcontext import SubContext

UNLIMITED: Final = 2**61
NO_MASK: Final = -1


@final
class Delta:
    """What an object with this description would change in a context that lacks it.

    `new` holds the intents of the new concepts, and `generators` those of their generators. If
    there are more than `budget`, the delta is not `complete` and of no use.
    """

    def __init__(self, context: Incidence, attributes: list[int], budget: i64 = UNLIMITED) -> None:
        description = vec[i32](sorted(attributes))
        self.description: Final = description
        self.new = vec[i64](capacity=32)
        self.generators = vec[vec[i32]](capacity=32)
        self._modified = vec[i64](capacity=60)  # every other modified concept is above one of these
        self._context: Final = context
        self._masks: Final = Masks(len(description))
        self._sub_context: Final = SubContext(context, description, self._masks)
        self._classes: Final = self._masks.largest_first(self._sub_context.classes.masks)
        self._iter_assoc(budget)
        self.complete = len(self.new) <= budget

    def attributes(self, intent: i64) -> vec[i32]:
        return self._masks.select(intent, self.description)

    def is_modified(self, intent: i64) -> bool:
        return self._masks.find_superset(intent, self._modified, 0) >= 0

    def upper_covers(self, intent: i64) -> vec[i64]:
        """The paper's `sub-nodes`, upwards: the most that another class shares with a concept."""
        return self._masks.maximal(self._masks.meets(intent, self._classes), intent)

    def adds_leaf(self) -> bool:
        """Whether no object has the whole description, which is then new without a generator."""
        return not len(self._classes) or self._masks.size(self._classes[0]) < len(self.description)

    def lowest(self) -> vec[i64]:
        """The associative concepts with none below them: the upper covers of an added leaf."""
        return self._masks.maximal(self._classes, NO_MASK)

    def is_leaf(self, intent: i64) -> bool:
        """Whether one of the `lowest` concepts has only the bottom below it in the lattice."""
        sub_context = self._sub_context
        obj = i64(sub_context.members[sub_context.first_member(intent)])
        row = self._context.row(obj)
        return len(row) == self._masks.size(intent) and self._context.is_maximal(obj)

    def _iter_assoc(self, budget: i64) -> None:
        """Definition 5: the intents of K(D) are its classes and their intersections."""
        for intent in self._classes:
            if len(self.new) > budget:
                return
            self._decide(intent, self.new)
        new_classes = self.new[: len(self.new)]
        seen = MaskIndex()
        seen.number(self.new[: len(self.new)])
        for new_class in new_classes:
            if len(self.new) > budget:
                return
            known = len(seen.masks)
            seen.number(self._masks.meets(new_class, self.new))
            for index in range(known, len(seen.masks)):
                self._decide(seen.masks[index], new_classes)

    def _decide(self, intent: i64, new_classes: vec[i64]) -> None:
        """Theorems 2 and 3: a concept is modified if its intent is closed in the whole context."""
        if not self.is_modified(intent):
            size = self._masks.size(intent)
            closure = self._closure(intent, size, new_classes)
            if len(closure) == size:
                self._modified = append(self._modified, intent)
            else:
                self.new = append(self.new, intent)
                self.generators = append(self.generators, closure)

    def _closure(self, intent: i64, size: i64, new_classes: vec[i64]) -> vec[i32]:
        """All that a concept's objects share, given that every class below it is new.

        The objects are those of the classes below, for which their generators stand, and those
        of its own class. Once only the intent is left, the others cannot matter.
        """
        closure, started = vec[i32](), False
        below = self._masks.find_superset(intent, new_classes, 0)
        while below >= 0:
            generator = self.generators[below]  # `new` starts with the classes
            closure, started = intersection(closure, generator) if started else generator, True
            if len(closure) == size:
                return closure
            below = self._masks.find_superset(intent, new_classes, below + 1)
        sub_context = self._sub_context
        member = sub_context.first_member(intent)
        while member >= 0:
            row = self._context.row(i64(sub_context.members[member]))
            closure, started = intersection(closure, row) if started else row, True
            if len(closure) == size:
                return closure
            member = sub_context.next_member[member]
        return closure
