"""The `lisd` command: arguments in, text out."""
