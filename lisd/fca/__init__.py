"""Formal concept analysis. Imports nothing else of lisd."""
