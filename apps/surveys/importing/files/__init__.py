"""From a file's bytes to tables, and from their rows to responses."""
