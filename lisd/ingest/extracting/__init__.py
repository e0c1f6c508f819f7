"""From a file to what the store takes of it. This runs in worker processes."""
