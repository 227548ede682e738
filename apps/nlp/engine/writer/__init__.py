"""Summaries by a language model, checked against the sentences that they cite."""
