"""Fields, and the logics of their values: what a formula matches, narrows to and widens to."""
