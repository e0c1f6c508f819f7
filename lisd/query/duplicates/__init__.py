"""Copies and versions of a document: `candidates` proposes them, and `likeness` decides."""
