"""Erasure, retention, and what is held about a person."""
