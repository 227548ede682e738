"""From answers to cleared sentences: the analysis, the unit's review, and the rules behind both."""
