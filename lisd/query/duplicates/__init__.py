"""Copies and versions of a document: `lookalikes` proposes them, and `wordings` decides."""
