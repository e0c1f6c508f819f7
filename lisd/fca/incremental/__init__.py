"""Ferré's algorithm: a lattice that changes one object at a time."""
