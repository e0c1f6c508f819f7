"""From a file to its text and metadata, a module per format."""
