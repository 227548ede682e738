"""Finding and masking people: the roster, titles, the name head and patterns, in layers."""
