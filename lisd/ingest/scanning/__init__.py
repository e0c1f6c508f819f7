"""What is on the disk, and how it differs from the store."""
