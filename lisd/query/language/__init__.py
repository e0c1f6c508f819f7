"""Queries as text and as trees."""
