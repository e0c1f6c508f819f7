"""The daemon: watching, scheduling and systemd notification."""
