"""Contexts, concepts and rules as data frames. `scale` reads one. Neither library is required."""

import math
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from lisd.fca.errors import FcaError
from lisd.fca.mining.findings import Findings
from lisd.fca.mining.ranking import Ranked
from lisd.fca.mining.rules import Rule
from lisd.fca.relation import Concept, Source, relation_of

Result = Concept | Ranked | Rule
Tabular = Source | Findings | Iterable[Result]

NAMES = "object"  # the heading above objects' names


def to_pandas(data: Tabular) -> Any:
    """A row per concept or rule, or a context's truth table with objects' names as its index."""
    pandas = _library("pandas")
    if isinstance(data, Findings | Iterable):
        return pandas.DataFrame(_records(data))
    objects, columns = _truth_table(data)
    return pandas.DataFrame(columns, index=pandas.Index(objects, name=NAMES), dtype=bool)


def to_polars(data: Tabular) -> Any:
    """As `to_pandas`, but with objects' names in a first column."""
    polars = _library("polars")
    if isinstance(data, Findings | Iterable):
        return polars.DataFrame(_records(data), infer_schema_length=None)
    objects, columns = _truth_table(data)
    return polars.DataFrame({"" if NAMES in columns else NAMES: objects} | columns)


def record(result: Result, extents: bool = True) -> dict[str, object]:
    """A concept's or a rule's figures, under the names that JSON and data frames share."""
    if isinstance(result, Rule):
        figures = ("support", "premise_support", "confidence", "lift")
        sides = {"premise": list(result.premise), "conclusion": list(result.conclusion)}
        return sides | {name: getattr(result, name) for name in figures}
    if not isinstance(result, Concept | Ranked):
        raise TypeError(f"expected concepts or rules, not {type(result).__name__}")
    concept = result.concept if isinstance(result, Ranked) else result
    fields: dict[str, object] = {"intent": list(concept.intent), "support": concept.support}
    if isinstance(result, Ranked) and (stability := result.stability):
        fields["stability"] = stability.probability
        fields["stability_bits"] = stability.bits if math.isfinite(stability.bits) else None
    if extents:
        fields["extent"] = list(concept.extent)
    return fields


def _records(data: Findings | Iterable[Result]) -> list[dict[str, object]]:
    return list(map(record, data.rules if isinstance(data, Findings) else data))


def _truth_table(source: Source) -> tuple[list[str], dict[str, list[bool]]]:
    context = relation_of(source)
    objects = range(len(context.objects))
    columns = zip(context.attributes, context.columns, strict=True)
    return list(context.objects), {name: [i in has for i in objects] for name, has in columns}


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise FcaError(f"this needs {name}: pip install {name}") from None
