"""What every layer speaks of: tags, fields, addresses, settings and errors."""
