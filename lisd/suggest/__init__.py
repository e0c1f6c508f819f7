"""Rank and explain induced attributes."""
