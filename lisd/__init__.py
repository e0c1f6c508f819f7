"""A logical information system for a folder of documents."""
