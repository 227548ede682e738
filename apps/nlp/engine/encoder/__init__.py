"""The multilingual encoder: fetched once, built into an int8 graph, and run."""
