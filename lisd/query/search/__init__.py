"""From a query to its hits: evaluating, ranking and showing them."""
