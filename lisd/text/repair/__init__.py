"""Repair of over-stemmed clusters: one splitter, and sources of evidence for it."""

from lisd.text.repair.splitter import Evidence, explain_split, nearest_group, split_cluster
from lisd.text.repair.table import table_evidence

__all__ = ["Evidence", "explain_split", "nearest_group", "split_cluster", "table_evidence"]
