"""Parse, evaluate, rank and navigate."""
