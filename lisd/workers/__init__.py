"""Parallel work in other processes, where a crash, a hang or a memory hog costs one item."""

from lisd.workers.each import Failure, run_each
from lisd.workers.pool import LocalWorkers

__all__ = ["Failure", "LocalWorkers", "run_each"]
