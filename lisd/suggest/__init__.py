"""Suggestions: rank and explain the attributes that a document's associative concepts induce."""
