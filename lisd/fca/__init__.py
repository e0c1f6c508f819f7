"""Formal concept analysis. Of lisd it imports only `model`.

Each name is imported on first use, so that a query loads none of this.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lisd.fca.context import Context as Context
    from lisd.fca.drawing.graphviz import to_dot as to_dot
    from lisd.fca.drawing.hasse import Hasse as Hasse
    from lisd.fca.drawing.hasse import hasse_diagram as hasse_diagram
    from lisd.fca.drawing.render import to_svg as to_svg
    from lisd.fca.drawing.render import to_tikz as to_tikz
    from lisd.fca.drawing.render import write_drawing as write_drawing
    from lisd.fca.errors import ContextError as ContextError
    from lisd.fca.errors import FcaError as FcaError
    from lisd.fca.errors import LimitError as LimitError
    from lisd.fca.errors import ManyValuedError as ManyValuedError
    from lisd.fca.exploration import Exploration as Exploration
    from lisd.fca.formats import read_context as read_context
    from lisd.fca.formats import read_table as read_table
    from lisd.fca.formats import write_context as write_context
    from lisd.fca.frames import record as record
    from lisd.fca.frames import to_pandas as to_pandas
    from lisd.fca.frames import to_polars as to_polars
    from lisd.fca.inclose import concepts as concepts
    from lisd.fca.incremental.induction import Induction as Induction
    from lisd.fca.lattice import Insertion as Insertion
    from lisd.fca.lattice import Lattice as Lattice
    from lisd.fca.mining.association import AssociativeConcept as AssociativeConcept
    from lisd.fca.mining.covers import LatticeStats as LatticeStats
    from lisd.fca.mining.covers import stats as stats
    from lisd.fca.mining.findings import Findings as Findings
    from lisd.fca.mining.findings import findings as findings
    from lisd.fca.mining.ranking import Ranked as Ranked
    from lisd.fca.mining.ranking import best_concepts as best_concepts
    from lisd.fca.mining.rules import Rule as Rule
    from lisd.fca.mining.rules import association_rules as association_rules
    from lisd.fca.mining.rules import implication_basis as implication_basis
    from lisd.fca.mining.stability import Stability as Stability
    from lisd.fca.mining.stability import stability_of as stability_of
    from lisd.fca.relation import Concept as Concept
    from lisd.fca.scaling.derive import Scaling as Scaling
    from lisd.fca.scaling.derive import scale as scale
    from lisd.fca.scaling.scales import Scale as Scale

_MODULES = {
    "context": ["Context"],
    "drawing.hasse": ["Hasse", "hasse_diagram"],
    "drawing.graphviz": ["to_dot"],
    "drawing.render": ["to_svg", "to_tikz", "write_drawing"],
    "errors": ["ContextError", "FcaError", "LimitError", "ManyValuedError"],
    "exploration": ["Exploration"],
    "formats": ["read_context", "read_table", "write_context"],
    "frames": ["record", "to_pandas", "to_polars"],
    "inclose": ["concepts"],
    "incremental.induction": ["Induction"],
    "lattice": ["Insertion", "Lattice"],
    "mining.association": ["AssociativeConcept"],
    "mining.covers": ["LatticeStats", "stats"],
    "mining.findings": ["Findings", "findings"],
    "mining.ranking": ["Ranked", "best_concepts"],
    "mining.rules": ["Rule", "association_rules", "implication_basis"],
    "mining.stability": ["Stability", "stability_of"],
    "relation": ["Concept"],
    "scaling.derive": ["Scaling", "scale"],
    "scaling.scales": ["Scale"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
