"""Changing and listing what is taught, when, and by whom."""
