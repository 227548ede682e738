"""Building a report's document for each audience, and storing its drafts and versions."""
