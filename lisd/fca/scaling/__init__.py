"""Conceptual scaling: from a table of values to a context (Ganter and Wille, section 1.3)."""
