"""Formal concept analysis. Imports nothing else of lisd.

Each name is imported on first use, so that a query loads none of this.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lisd.fca.context import Concept as Concept
    from lisd.fca.context import Context as Context
    from lisd.fca.covers import LatticeStats as LatticeStats
    from lisd.fca.covers import stats as stats
    from lisd.fca.errors import ContextError as ContextError
    from lisd.fca.errors import FcaError as FcaError
    from lisd.fca.errors import LimitError as LimitError
    from lisd.fca.inclose import concepts as concepts
    from lisd.fca.lattice import Lattice as Lattice

_MODULES = {
    "context": ["Concept", "Context"],
    "covers": ["LatticeStats", "stats"],
    "errors": ["ContextError", "FcaError", "LimitError"],
    "inclose": ["concepts"],
    "lattice": ["Lattice"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
