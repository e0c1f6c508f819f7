"""Words, stems and the repair of over-stemmed clusters."""
