"""The unit's review of doubtful sentences, and the rules and heads that come of it."""
