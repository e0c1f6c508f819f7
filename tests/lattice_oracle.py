"""Concept lattices and inductions straight from their definitions, and random edits to try."""

import random


def closed_intents(descriptions):
    """The intents of the concepts that have an object."""
    intents = set()
    for description in descriptions:
        intents |= {description & intent for intent in intents} | {description}
    return intents


def covers(intents):
    found = {}
    for intent in intents:
        found[intent] = set()
        for other in sorted((other for other in intents if other < intent), key=len, reverse=True):
            if not any(other < cover for cover in found[intent]):
                found[intent].add(other)
    return found


def diagram(descriptions):
    """Each intent's upper covers, with the bottom."""
    return covers(closed_intents(descriptions) | {frozenset().union(*descriptions)})


def inductions(descriptions, description):
    """Definition 6: attribute -> {(explanation, support)}, outside the description."""
    induced = {}
    for intent in closed_intents(other & description for other in descriptions):
        extent = [other for other in descriptions if intent <= other]
        for attribute in frozenset.intersection(*extent) - description:
            induced.setdefault(attribute, set()).add((intent, len(extent)))
    return induced


def as_sets(induced):
    return {a: {(i.explanation, i.support) for i in found} for a, found in induced.items()}


def edits(seed, steps, names, draw):
    """Yields (name, description); None for a description removes the object."""
    rng = random.Random(seed)
    for _ in range(steps):
        yield rng.randrange(names), None if rng.random() < 0.3 else frozenset(draw(rng))


def small(rng):
    density = rng.choice([0.1, 0.4, 0.8])
    return [attribute for attribute in range(7) if rng.random() < density]


def skewed(rng):
    """Frequent attributes, some that entail others, and rare ones: long columns get skipped."""
    chances = [0.95, 0.8, 0.6, 0.4, 0.02, 0.02, 0.01]
    drawn = {attribute for attribute, chance in enumerate(chances) if rng.random() < chance}
    if 3 in drawn:
        drawn.add(7)
    if {1, 2} <= drawn and rng.random() < 0.99:
        drawn.add(8)
    return drawn
