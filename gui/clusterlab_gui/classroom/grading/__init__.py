"""Grading a folder from the window."""
