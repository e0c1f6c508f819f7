"""The ways on from a query: narrower, broader and nearby."""
