"""Storing responses, however they arrived, so that each counts once and none can be traced."""
