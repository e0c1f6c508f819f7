# mypyc: compile
"""Choosing, among the fields that documents bring, the few that best divide a set of hits."""

from collections import Counter
from typing import Final

from pyroaring import BitMap

from lisd.query.fields.catalogue import BUILT_IN, Field
from lisd.query.fields.logic import Division
from lisd.query.fields.sample import KEYS, sample_of
from lisd.query.language.syntax import Value
from lisd.query.search.evaluate import Evaluator

_MOST_FIELDS: Final = 5
_FEWEST_STEPS: Final = 4  # that a field should have room for
_MOST_TRIED: Final = 16  # fields, those that most hits have
_FEW_HITS: Final = 10  # they fit on one page
_BILLS: Final = 0.75  # of the hits; if fewer state a sum of money, those only mention one
_LONE_HIT: Final = 0.25  # what a step to a single hit is worth: an id divides, but says nothing

# Relative to a field of the user's own. People look for who wrote something.
_WEIGHTS: Final = {"from": 50.0, "author": 50.0, "thread": 0.05}
_LEAST_MERIT: Final = 0.008  # a little under that of a field which one hit in a hundred has
_ASKED: Final = 1000.0  # the weight of a field that the query has begun to narrow


def best_divisions(
    evaluator: Evaluator, hits: BitMap, asked: dict[str, str], room: int
) -> list[tuple[str, Division]]:
    """Each with its field's name, the best first. They have at most `room` steps in all.

    `asked` has the fields that the query names, each with its formula if it has one.
    """
    fields = _candidates(evaluator, hits, asked) if room and len(hits) > 1 else []
    if not fields:
        return []
    places = min(len(fields), _MOST_FIELDS, max(room // _FEWEST_STEPS, 1))
    ranked: list[tuple[float, str, Division]] = []
    for field in fields:
        division = _divide(evaluator, field, hits, asked.get(field.name, ""), room // places)
        weight = _ASKED if field.name in asked else _WEIGHTS.get(field.name, 1.0)
        ranked.append((weight * _merit(division, len(hits)), field.name, division))
    ranked.sort(key=lambda entry: -entry[0])
    for place, (merit, _, division) in enumerate(ranked):
        if place >= places or merit < _LEAST_MERIT:
            division.steps = []  # what all hits share is still worth saying
    return [(name, division) for _, name, division in ranked]


def _candidates(evaluator: Evaluator, hits: BitMap, asked: dict[str, str]) -> list[Field]:
    fields = evaluator.fields
    keys = fields.own_keys(_MOST_TRIED)
    if len(keys) > _MOST_TRIED:
        met = Counter([key for row in sample_of(evaluator.snapshot, hits) for key in row[KEYS]])
        keys = [key for key, _ in met.most_common(_MOST_TRIED)]
    wanted = [key for key in keys if not _is_incidental(evaluator, key, hits)]
    found = {field.name: field for key in wanted if (field := fields.own(key))}
    found.update({field.name: field for name in asked if (field := fields.get(name)) and field.key})
    present = [f for f in found.values() if hits.intersect(fields.documents_having(f.key))]
    if hits.intersect(fields.documents_having("author")):
        present.append(BUILT_IN["author"])
    return present


def _is_incidental(evaluator: Evaluator, key: str, hits: BitMap) -> bool:
    """Whether nobody would pick among these hits by a field, unless the query names it."""
    if key == "amount":
        stating = hits.intersection_cardinality(evaluator.fields.documents_having(key))
        return stating < _BILLS * len(hits)
    if key == "time":  # of mail, in seconds, which only serve to sort
        return hits.intersect(evaluator.documents(Value("type", "mail")))
    if key == "thread":  # nobody knows one by its id, so it is for when little else is left
        return len(hits) > _FEW_HITS
    return key == "size"


def _divide(evaluator: Evaluator, field: Field, hits: BitMap, asked: str, most: int) -> Division:
    """By the field's main kind of value, and by the others as far as there is room."""
    whole = field.logics[0].divide(evaluator, hits, asked, most)
    if len(field.logics) > 1:
        for logic in field.logics[1:]:
            if len(whole.steps) < most:
                whole.steps += logic.divide(evaluator, hits, asked, most - len(whole.steps)).steps
        for step in whole.steps:  # one formula may be read by several logics
            step.count = hits.intersection_cardinality(evaluator.documents(step.condition))
        steps = {step.condition: step for step in whole.steps if step.count < len(hits)}
        whole.steps = list(steps.values())
    return whole


def _merit(division: Division, hits: int) -> float:
    """Gini's impurity: the chance that a step reaches one hit and leaves out another."""
    merit = 0.0
    for step in division.steps:
        share = step.count / hits
        merit += share * (1.0 - share) * (_LONE_HIT if step.count == 1 else 1.0)
    return min(merit, 1.0)
