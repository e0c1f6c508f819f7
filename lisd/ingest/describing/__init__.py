"""Choosing a document's key terms, and putting its description into the lattice."""
