# mypyc: compile
"""The associative concepts of a description, and so what adding it does to the lattice.

S. Ferré, "Incremental Concept Formation made More Efficient by the Use of Associative Concepts",
INRIA RR-4569, 2002. `_iter_assoc` and `_sub_nodes` are the procedures of its section 3. Here an
intent is a mask over the description, and an extent is a list of the sub-context's classes.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from lisd.fca.incidence import Incidence, intersection
from lisd.fca.masks import MaskIndex, Masks
from lisd.fca.subcontext import SubContext

UNLIMITED: Final = 2**62


class Delta:
    """What an object with this description would change in a context that lacks it.

    The associative concepts are numbered. One whose intent is closed in the whole context is
    modified (Theorem 2). Any other is new, and its closure is its generator's intent (Theorem 3).
    Past `budget` concepts the search stops, and the delta is not `complete`.
    """

    def __init__(self, context: Incidence, description: vec[i32], budget: i64 = UNLIMITED) -> None:
        self.description = description
        self.masks = Masks(len(description))
        self.complete = True
        self.new = vec[i64](capacity=32)
        self.minimal = vec[i64](capacity=16)  # the concepts with no sub-concept here
        self._context = context
        self._budget = budget
        self._sub_context = SubContext(context, description, self.masks)
        self._concepts = MaskIndex()
        self._generators = vec[vec[i32]](capacity=64)  # empty for a modified concept
        self._upper_covers = vec[vec[i64]](capacity=64)  # of the new concepts only

        classes = self._sub_context.classes.masks
        if len(classes):
            top = classes[0]
            for mask in classes:
                top = self.masks.meet(top, mask)
            self._iter_assoc(classes, top, self._outside(top))

    def intent(self, concept: i64) -> i64:
        return self._concepts.masks[concept]

    def generator(self, concept: i64) -> vec[i32]:
        return self._generators[concept]

    def is_new(self, concept: i64) -> bool:
        return len(self._generators[concept]) > 0

    def upper_covers(self, concept: i64) -> vec[i64]:
        """The concepts directly above a new one."""
        return self._upper_covers[concept]

    def attributes(self, mask: i64) -> vec[i32]:
        attributes = vec[i32](capacity=self.masks.size(mask))
        while mask:
            position = self.masks.first(mask)
            attributes = append(attributes, self.description[position])
            mask = self.masks.flip(mask, position)
        return attributes

    def adds_leaf(self) -> bool:
        """Whether no object has the whole description, which is then new without a generator."""
        if len(self.minimal) != 1:
            return True
        return self.masks.size(self.intent(self.minimal[0])) < len(self.description)

    def is_leaf(self, concept: i64) -> bool:
        """Whether a minimal concept has only the bottom below it in the whole lattice."""
        intent, sub_context = self.intent(concept), self._sub_context
        member = sub_context.first_member[sub_context.classes.find(intent)]
        row = self._context.row(i64(sub_context.members[member]))
        return len(row) == self.masks.size(intent) and self._context.is_maximal(row)

    def _outside(self, intent: i64) -> i64:
        outside: i64 = 0
        for position in range(len(self.description)):
            if not self.masks.has(intent, position):
                outside = self.masks.flip(outside, position)
        return outside

    def _iter_assoc(self, extent: vec[i64], intent: i64, candidates: i64) -> i64:
        """Generate a concept and all below it. Only the `candidates` can restrict its extent."""
        concept = self._concepts.add(intent)
        self._generators = append(self._generators, vec[i32]())
        self._upper_covers = append(self._upper_covers, vec[i64]())
        if concept >= self._budget:
            self.complete = False

        sub_intents, candidates = self._sub_nodes(extent, candidates)
        if not len(sub_intents):
            self.minimal = append(self.minimal, concept)
        modified = False  # as it is whenever a concept below it is
        for sub_intent in sub_intents:
            sub = self._concepts.find(sub_intent)
            if sub < 0:
                if not self.complete:
                    return concept
                sub_extent = self._restrict(extent, sub_intent)
                rest = self.masks.meet(candidates, self._outside(sub_intent))
                sub = self._iter_assoc(sub_extent, sub_intent, rest)
            if self.is_new(sub):
                self._upper_covers[sub] = append(self._upper_covers[sub], concept)
            else:
                modified = True

        if not modified:
            closure = self._closure(intent, sub_intents)
            if len(closure) > self.masks.size(intent):
                self._generators[concept] = closure
                self.new = append(self.new, concept)
        return concept

    def _sub_nodes(self, extent: vec[i64], candidates: i64) -> tuple[vec[i64], i64]:
        """The intents directly below a concept, and the candidates that some object there has.

        A candidate leads to a direct sub-concept unless it brings along another that still may.
        """
        masks = self.masks
        sub_intents = vec[i64]()
        possible = untried = candidates
        while untried:
            position = masks.first(untried)
            untried = masks.flip(untried, position)
            sub_intent = self._shared(extent, position)
            if not sub_intent:
                candidates = masks.flip(candidates, position)
            if masks.meet(sub_intent, possible) == masks.flip(0, position):
                sub_intents = append(sub_intents, sub_intent)
            else:
                possible = masks.flip(possible, position)
        return sub_intents, candidates

    def _shared(self, extent: vec[i64], position: i64) -> i64:
        """What the classes that have one attribute all have; 0 if there are none."""
        shared: i64 = 0
        for mask in extent:
            if self.masks.has(mask, position):
                shared = self.masks.meet(shared, mask) if shared else mask
        return shared

    def _restrict(self, extent: vec[i64], intent: i64) -> vec[i64]:
        restricted = vec[i64](capacity=len(extent))
        for mask in extent:
            if self.masks.meet(mask, intent) == intent:
                restricted = append(restricted, mask)
        return restricted

    def _closure(self, intent: i64, sub_intents: vec[i64]) -> vec[i32]:
        """The attributes that a concept's objects share in the whole context.

        Those objects are its own class and the objects of its sub-concepts, which are all new.
        """
        size, sub_context = self.masks.size(intent), self._sub_context
        closure, started = vec[i32](), False
        for sub_intent in sub_intents:
            generator = self._generators[self._concepts.find(sub_intent)]
            closure, started = intersection(closure, generator) if started else generator, True
            if len(closure) == size:
                return closure
        own_class = sub_context.classes.find(intent)
        member = sub_context.first_member[own_class] if own_class >= 0 else -1
        while member >= 0:
            row = self._context.row(i64(sub_context.members[member]))
            closure, started = intersection(closure, row) if started else row, True
            if len(closure) == size:
                return closure
            member = sub_context.next_member[member]
        return closure
