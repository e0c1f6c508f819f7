"""What is computed from a whole context: covers, rules, rankings and stability."""
