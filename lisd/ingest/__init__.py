"""The write path: scan, read, commit, describe."""
