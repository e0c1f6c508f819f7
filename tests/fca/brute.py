"""Concept analysis straight from the definitions, to check the algorithms against."""

import random
from itertools import combinations

from lisd.fca.context import Context


def random_context(seed, objects=8, attributes=6):
    rng = random.Random(seed)
    names = [f"m{i}" for i in range(rng.randint(0, attributes))]
    density = rng.choice([0.2, 0.5, 0.8])
    rows = [[m for m in names if rng.random() < density] for _ in range(rng.randint(0, objects))]
    return Context({f"g{i}": row for i, row in enumerate(rows)}, names)


def subsets(items):
    return [frozenset(c) for size in range(len(items) + 1) for c in combinations(items, size)]


def descriptions(context):
    return [frozenset(context.attributes[i] for i in row) for row in context.rows]


def support(context, attributes):
    return sum(row >= set(attributes) for row in descriptions(context))


def closure(context, attributes):
    rows = [row for row in descriptions(context) if row >= set(attributes)]
    return frozenset(context.attributes).intersection(*rows)


def intents(context):
    return {closure(context, subset) for subset in subsets(context.attributes)}


def edges(context):
    """Pairs of an intent and the intent of one of its upper covers."""
    closed = intents(context)
    return {
        (lower, upper)
        for lower in closed
        for upper in closed
        if upper < lower and not any(upper < between < lower for between in closed)
    }
