"""Summaries that a language model writes, from the request to the unit's acceptance."""
